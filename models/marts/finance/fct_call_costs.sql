{{ config(materialized='view', meta={'copied_up_to_rows': 1000000}) }}

{{ with_costs(ref('int_account_days'), ref('int_unclaimed_costs'), ref('int_cycle_cost_rows'), ['account']) }}

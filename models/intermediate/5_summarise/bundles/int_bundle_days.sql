{{ config(materialized='partitioned') }}

select vendor, day, vendor_date, billing_cycle, bundle_name, sum(seconds)::bigint as seconds, sum(amount) as amount
from {{ ref('int_bundled_calls') }}
group by all

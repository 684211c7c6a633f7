{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}, tags=['by_number']) }}

with unsure as (
    select call_key as row_key, vendor, day from {{ ref('stg_own_calls') }}
    where is_nearby and repeat_s > 0
    union all
    select record_key as row_key, vendor, day from {{ ref('stg_vendor_records') }}
    where is_nearby and repeat_s > 0
)

select unsure.*, repeated.later_s
from unsure
inner join {{ ref('int_repeated_hour') }} as repeated on unsure.row_key = repeated.row_key
semi join {{ ref('int_days_to_reconcile') }} as days
    on unsure.vendor is not distinct from days.vendor and unsure.day = days.day

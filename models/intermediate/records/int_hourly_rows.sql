{{ config(materialized='vendor_days', meta={'stage': 'clean'}) }}

with staged as (
    select call_key as row_key, batch_id, vendor, day, initiated_at as happened_at, null as charge
    from {{ ref('stg_own_calls') }}
    where is_rebuilt
    union all
    select record_key as row_key, batch_id, vendor, day, connected_at as happened_at, charge
    from {{ ref('stg_vendor_records') }}
    where is_rebuilt
)

select
    staged.vendor,
    staged.day,
    staged.batch_id,
    date_trunc('hour', staged.happened_at) as hour_start,
    count(*) as row_count,
    count(repeated.row_key) as repeated_count,
    sum(staged.charge) filter (where repeated.row_key is null) as charge
from staged
left join {{ ref('int_repeated_rows') }} as repeated on staged.row_key = repeated.row_key and repeated.is_rebuilt
group by all

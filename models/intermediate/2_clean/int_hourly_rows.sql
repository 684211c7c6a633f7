{{ config(materialized='partitioned') }}

with staged as not materialized (
    select
        call_key as row_key,
        batch_id,
        vendor,
        day,
        initiated_at as happened_at,
        coalesce(talk_ms, 0) + coalesce(epoch_ms({{ known_answer('calls') }}) - epoch_ms(initiated_at), 0)
            as length_ms,
        null as charge,
        null as fees,
        extra
    from {{ ref('stg_own_calls') }} as calls

    union all

    select
        record_key as row_key,
        batch_id,
        vendor,
        day,
        connected_at as happened_at,
        {{ seconds_stated('records') }} * 1000::bigint as length_ms,
        charge,
        fees,
        extra
    from {{ ref('stg_vendor_records') }} as records
),

-- The feed's extra_columns that have a value. Merging into an empty object drops the nulls.
filled as (
    select
        vendor,
        batch_id,
        date_trunc('hour', happened_at) as hour_start,
        list_sort(list_distinct(flatten(list(distinct json_keys(json_merge_patch('{}', extra)))))) as names
    from staged
    where extra is not null
    group by all
),

hours as (
    select
        staged.vendor,
        staged.day,
        staged.batch_id,
        date_trunc('hour', staged.happened_at) as hour_start,
        min(staged.happened_at) as first_at,
        max(staged.happened_at) as last_at,
        max(staged.length_ms) as longest_ms,
        count(*) as row_count,
        count(repeated.row_key) as repeated_count,
        sum(staged.charge) filter (where repeated.row_key is null) as charge,
        sum(staged.fees) filter (where repeated.row_key is null) as fees,
        sum(staged.charge) filter (where repeated.is_corrected) as corrected_charge
    from staged
    left join {{ ref('int_repeated_rows') }} as repeated on staged.row_key = repeated.row_key
    group by all
)

select hours.*, coalesce(filled.names, []) as filled_columns
from hours
left join filled
    on
        hours.vendor is not distinct from filled.vendor and hours.batch_id = filled.batch_id
        and hours.hour_start = filled.hour_start

union all by name

select * from {{ ref('int_hourly_usage') }}

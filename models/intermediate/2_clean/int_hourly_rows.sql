{{ config(materialized='partitioned') }}

with staged as (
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
)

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
    sum(staged.charge) filter (where repeated.is_corrected) as corrected_charge,
    -- The feed's extra_columns that have a value. Merging into an empty object drops the nulls.
    list_sort(list_distinct(flatten(coalesce(
        list(distinct json_keys(json_merge_patch('{}', staged.extra))) filter (where staged.extra is not null), []
    )))) as filled_columns
from staged
left join {{ ref('int_repeated_rows') }} as repeated on staged.row_key = repeated.row_key
group by all

union all by name

select * from {{ ref('int_hourly_usage') }}

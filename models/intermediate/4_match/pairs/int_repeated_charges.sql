{% set moment_s = var('same_length_ms') // 1000 %}

with records as (
    select
        records.*,
        unpaired.record_key is null as is_paired
    from {{ ref('int_records_to_match') }} as records
    left join {{ ref('int_unpaired_records') }} as unpaired on records.record_key = unpaired.record_key
    where records.route_key in (select route_key from {{ ref('int_unpaired_records') }})
),

-- Two real redials can share numbers, time and length, so a twin counts only when no call is left for it.
twins as (
    select
        record_key,
        first_value(record_key) over (
            partition by route_key, caller_e164, stamp_ms, seconds
            order by is_paired desc, precedence asc, record_key asc
        ) as original_key
    from records
    qualify not is_paired and original_key <> record_key
),

-- Two of the vendor's switches can each write a CDR of one call, with times and lengths a moment apart.
near_twins as (
    select copies.record_key, arg_min(originals.record_key, originals.precedence) as original_key
    from (
        select *, seconds + unnest(range(-{{ moment_s }}, {{ moment_s + 1 }})) as near_seconds
        from records
        where not is_paired and seconds > 0 and record_key not in (select record_key from twins)
    ) as copies
    asof inner join (
        select * from records
        where is_paired and seconds > 0
    ) as originals
        on
            copies.route_key = originals.route_key and copies.caller_e164 = originals.caller_e164
            and copies.near_seconds = originals.seconds
            and copies.stamp_ms + {{ moment_s * 1000 }} >= originals.stamp_ms
    where copies.stamp_ms - {{ moment_s * 1000 }} <= originals.stamp_ms
    group by copies.record_key
)

select record_key, original_key, true as shares_call_id
from {{ ref('int_repeated_ids') }}
where record_key not in (select record_key from {{ ref('int_continued_records') }})
union all
select record_key, original_key, false as shares_call_id
from (
    select * from twins
    union all
    select * from near_twins
) as copies
where
    record_key not in (select record_key from {{ ref('int_repeated_ids') }})
    and record_key not in (select record_key from {{ ref('int_continued_records') }})

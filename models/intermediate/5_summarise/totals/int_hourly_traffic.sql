{{ config(materialized='partitioned') }}

with calls as (
    select
        *,
        call_key is not null as is_logged,
        if(is_logged, own_outcome = 'answered', billed_seconds > 0) as is_answered,
        if(is_logged, expected_seconds, billed_seconds) as seconds,
        -- The most that an honest timer could make of a call that we alone timed.
        case
            when record_key is null and is_answered and own_talk_ms is not null
                then {{ tolerated_seconds('own_talk_ms') }} - seconds
        end as timer_seconds,
        -- Only calls that the vendor does not list are set against its invoice by destination.
        record_key is null and (is_answered or expected_amount > 0) as is_unlisted
    from ({{ with_price(ref('int_calls_priced')) }}) as priced_calls
)

select
    vendor,
    day,
    vendor_date,
    date_trunc('hour', coalesce(vendor_connected_at, own_answered_at, own_initiated_at)) as hour_start,
    direction,
    jurisdiction,
    if(is_unlisted, coalesce(destination, if(jurisdiction = 'international', prefix, null), ''), null) as destination,
    marks,
    is_logged,
    count(*) as attempts,
    count(*) filter (where is_answered) as calls,
    count(*) filter (where is_answered and seconds is null) as untimed_calls,
    coalesce(sum(seconds), 0)::bigint as seconds,
    coalesce(sum(timer_seconds), 0)::bigint as timer_seconds,
    coalesce(sum((own_talk_ms + 59999) // 60000), 0)::bigint as whole_minutes,
    coalesce(sum(seconds) filter (where rate_key is null), 0)::bigint as unrated_seconds,
    min(rate_units) filter (where is_answered and rate_key is not null) as lowest_units,
    max(rate_units) filter (where is_answered and rate_key is not null) as highest_units,
    bool_and(has_increments or not is_answered) as has_increments,
    -- What the vendor charges for them, or where it lists no charge, what the contract allows.
    coalesce(sum(coalesce({{ net_amount() }}, expected_amount)), 0) as amount,
    coalesce(sum(greatest({{ net_amount() }} - {{ fair_amount() }}, 0)), 0) as overcharged_amount
from calls
group by all

{% set before_ms = 120000 %} {# an unpaired call this near a record may be its call #}
{% set after_ms = 300000 %}

-- Finds the records whose claim would shrink under another plausible pairing. Claims are compared
-- in seconds, since the records of one burst share a rate.
with options as (
    select call_key, record_key, excess_seconds
    from {{ ref('int_candidates_scored') }}
    where is_plausible
),

holders as (
    select call_key, record_key from {{ ref('int_pairs_likeliest') }}
    union all
    select call_key, record_key from {{ ref('int_pairs_leftover') }}
),

-- An unpaired record is claimed whole.
standing as (
    select
        scored.record_key,
        any_value(holders.call_key) as call_key,
        any_value(scored.seconds) as seconds,
        bool_or(scored.is_crowded) as is_crowded,
        if(
            any_value(holders.call_key) is null,
            any_value(scored.seconds),
            coalesce(min(scored.excess_seconds) filter (where scored.call_key = holders.call_key), 0)
        ) as claimed_seconds
    from {{ ref('int_candidates_scored') }} as scored
    left join holders on scored.record_key = holders.record_key
    group by scored.record_key
),

free_options as (
    select record_key, min(excess_seconds) as excess_seconds
    from options
    where call_key not in (select call_key from holders)
    group by record_key
),

-- The record takes another call. The record that held that call takes the one given up, or a free one, or none.
exchanges as (
    select
        claimed.record_key,
        displaced.record_key as displaced_key,
        -- Two copies of one CDR can be a second apart in length. Which of them is the copy is no doubt.
        claimed.claimed_seconds + coalesce(displaced.claimed_seconds, 0)
        - if(claimed.call_key is null and displaced.claimed_seconds = 0, {{ var('same_length_ms') // 1000 }}, 0)
            as before_seconds,
        options.excess_seconds
        + coalesce(least(displaced.seconds, swapped.excess_seconds, free_options.excess_seconds), 0) as after_seconds
    from standing as claimed
    inner join options on claimed.record_key = options.record_key and claimed.call_key is distinct from options.call_key
    left join standing as displaced on options.call_key = displaced.call_key
    left join options as swapped on displaced.record_key = swapped.record_key and claimed.call_key = swapped.call_key
    left join free_options on displaced.record_key = free_options.record_key
    where claimed.claimed_seconds > 0
),

-- A number can be too busy, or a call too far off, for the two to have been compared at all.
unpaired_calls as (
    select route_key, caller_e164, due_ms, usual_seconds
    from {{ ref('int_contested_calls') }}
    where is_answered and call_key not in (select call_key from holders)
),

claimed_records as (
    select record_key, route_key, caller_e164, stamp_ms, null as allowed_seconds
    from {{ ref('int_unpaired_records') }}
    union all
    select
        records.record_key,
        records.route_key,
        records.caller_e164,
        records.stamp_ms,
        standing.seconds - standing.claimed_seconds as allowed_seconds
    from {{ ref('int_contested_records') }} as records
    inner join standing on records.record_key = standing.record_key
    where standing.call_key is not null and standing.claimed_seconds > 0
),

beside_unpaired_call as (
    select records.record_key
    from claimed_records as records
    asof inner join (
        select route_key, unnest([caller_e164, 0]) as caller_e164, due_ms - {{ before_ms }} as opens_ms, usual_seconds
        from unpaired_calls
    ) as calls
        on
            records.route_key = calls.route_key and coalesce(records.caller_e164, 0) = calls.caller_e164
            and records.stamp_ms >= calls.opens_ms
    where
        records.stamp_ms - calls.opens_ms <= {{ before_ms + after_ms }}
        and coalesce(calls.usual_seconds > records.allowed_seconds, true)
        and records.record_key not in (select record_key from {{ ref('int_repeated_ids') }})
),

-- Some vendors list a call's connect fee as a record of its own, with no seconds.
beside_its_call as (
    select fees.record_key
    from {{ ref('int_records_to_match') }} as records
    inner join {{ ref('int_unpaired_records') }} as fees
        on records.route_key = fees.route_key and records.stamp_ms = fees.stamp_ms and fees.seconds = 0
    where records.seconds > 0
    union all
    select repeated.record_key
    from {{ ref('int_unpaired_records') }} as fees
    inner join {{ ref('int_repeated_ids') }} as repeated on fees.record_key = repeated.record_key
    where fees.seconds = 0
)

select record_key from beside_its_call
union
select record_key from exchanges
where after_seconds < before_seconds
union
select record_key from beside_unpaired_call
union
select record_key from standing
where is_crowded and claimed_seconds > 0

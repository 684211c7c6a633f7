-- Read from staging, because every piece of a split day must learn the same clock.
with repeated as (
    select row_key from {{ ref('int_repeated_rows') }}
    where is_nearby
),

answered as not materialized (
    select calls.*, {{ route_key('calls') }} as route_key
    from {{ ref('stg_own_calls') }} as calls
    semi join {{ source('build', 'days') }} as days
        on calls.vendor = days.vendor and calls.day = days.day and days.is_clocked
    where calls.is_nearby and calls.outcome = 'answered' and calls.repeat_s = 0 and coalesce(calls.part, 1) = 1
),

-- A few thousand called numbers a day show a clock as well as millions do.
sampling as (
    select vendor, feed, day, (1 + approx_count_distinct(route_key) // 6000)::ubigint as one_in
    from answered
    group by all
),

-- The limits on each number's calls keep a much-dialled number from making this join quadratic.
calls as (
    select
        answered.call_key,
        answered.vendor,
        answered.feed,
        answered.day,
        answered.route_key,
        answered.caller_e164,
        answered.talk_ms,
        {{ known_answer('answered') }} is not null as knows_answer,
        coalesce({{ known_answer('answered') }}, answered.initiated_at) as anchor_at
    from answered
    inner join sampling
        on answered.vendor = sampling.vendor and answered.feed = sampling.feed and answered.day = sampling.day
    where answered.route_key % sampling.one_in = 0 and answered.call_key not in (select row_key from repeated)
    qualify row_number() over (
        partition by answered.route_key, answered.feed, answered.day
        order by answered.talk_ms desc, answered.initiated_at asc, answered.caller_e164 asc, answered.call_key asc
    ) <= 16
),

records as (
    select
        record_key,
        {{ route_key('staged') }} as route_key,
        caller_e164,
        connected_at,
        time_step_s,
        {{ seconds_stated('staged') }} as seconds
    from {{ ref('stg_vendor_records') }} as staged
    where
        is_nearby and repeat_s = 0 and coalesce(part, 1) = 1 and coalesce(seconds, 1) > 0
        and route_key in (select calls.route_key from calls)
        and record_key not in (select row_key from repeated)
    qualify row_number() over (
        partition by route_key, day order by seconds desc, connected_at asc, caller_e164 asc, record_key asc
    ) <= 64
),

-- No time zone is more than 14 hours from UTC.
compared as (
    select
        calls.call_key,
        records.record_key,
        calls.vendor,
        calls.feed,
        calls.day,
        calls.anchor_at,
        calls.knows_answer,
        records.connected_at,
        records.time_step_s,
        epoch_ms(records.connected_at) - epoch_ms(calls.anchor_at) as gap_ms,
        -- Any increment up to a minute explains the vendor's seconds.
        coalesce(records.seconds * 1000 - calls.talk_ms between -2000 and 62000, true) as durations_agree,
        coalesce(calls.caller_e164 = records.caller_e164, true) as callers_agree,
        case
            when records.seconds * 1000 - calls.talk_ms between -2000 and 8000 then 1000
            when durations_agree then 700
            else 300
        end // if(callers_agree, 1, 4) as likeness
    from records
    inner join calls on records.route_key = calls.route_key
    where abs(epoch_ms(records.connected_at) - epoch_ms(calls.anchor_at)) <= 15 * 3600000
)

select
    * exclude (likeness),
    -- A call has one vote, counted in thousandths and shared among the records that it could be.
    (likeness * likeness // sum(likeness) over (partition by call_key))::integer as vote
from compared

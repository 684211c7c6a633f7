{{ config(materialized='partitioned') }}

{% set lost_calls = 10 %} {# a silence is lost data only if we would normally have logged so many calls in it #}
{% set least_pace = 0.3 %} {# and the vendor's unlogged CDRs come at so much of the log's usual rate #}
{% set least_rise = 5 %} {# and so many times faster than on the rest of the day #}

-- A switch can lose calls while its files come as usual. Its log then falls silent, and the vendor's CDRs go on.
-- A log may be written as calls begin or as they end, so both are tried.
with minutes as (
    select
        vendor,
        day,
        own_feed as feed,
        epoch_us(coalesce(own_answered_at, own_initiated_at)) // 60000000 as began_minute,
        (epoch_us(coalesce(own_answered_at, own_initiated_at)) + coalesce(own_talk_ms, 0) * 1000) // 60000000
            as ended_minute,
        count(*) as calls
    from {{ ref('int_calls_priced') }}
    where own_outcome = 'answered' and vendor is not null
    group by all
),

paces as (
    select vendor, day, feed, sum(calls) / count(distinct began_minute // 60) / 60 as calls_a_minute
    from minutes
    group by all
),

active as (
    select vendor, day, feed, false as by_end, began_minute as minute from minutes
    union
    select vendor, day, feed, true as by_end, ended_minute as minute from minutes
    union
    select
        vendor,
        day,
        feed,
        by_end,
        epoch(day)::bigint // 60 + unnest([-1, 1440]) as minute
    from paces
    cross join (select unnest([false, true]) as by_end) as ways
),

silences as (
    select
        active.*,
        paces.calls_a_minute,
        lead(active.minute) over (
            partition by active.vendor, active.day, active.feed, active.by_end order by active.minute
        ) as until_minute
    from active
    inner join paces on active.vendor = paces.vendor and active.day = paces.day and active.feed = paces.feed
    qualify (until_minute - active.minute - 1) * paces.calls_a_minute >= {{ lost_calls }}
),

unexplained as (
    select
        vendor,
        day,
        record_key,
        by_end,
        (epoch(began_at) + if(by_end, coalesce(vendor_duration_ms / 1000, billed_seconds, 0), 0)) / 60 as minute,
        count(*) over (partition by vendor, day, by_end) as on_the_day
    from {{ ref('int_overcharges') }}
    cross join (select unnest([false, true]) as by_end) as ways
    where seconds_cause in ('phantom_call', 'unanswered_billed') and billed_seconds is distinct from 0
),

-- The minutes at each end of a silence are partly in it.
inside as (
    select
        silences.*,
        unexplained.record_key,
        unexplained.on_the_day,
        count(*) over silence as records,
        (max(unexplained.minute) over silence - min(unexplained.minute) over silence) * (records + 1) / (records - 1)
            as minutes_spanned
    from unexplained
    inner join (
        select *, unnest(range((minute - 1) // 60, (until_minute + 2) // 60 + 1)) as hour from silences
    ) as silences
        on
            unexplained.vendor = silences.vendor and unexplained.day = silences.day
            and unexplained.by_end = silences.by_end and floor(unexplained.minute / 60) = silences.hour
    where unexplained.minute between silences.minute - 1 and silences.until_minute + 2
    window silence as (partition by silences.vendor, silences.day, silences.feed, silences.by_end, silences.minute)
)

select
    vendor,
    day,
    record_key,
    feed,
    epoch_ms(minute * 60000) as silent_from,
    epoch_ms((until_minute + 1) * 60000) as silent_until
from inside
where
    records >= {{ lost_calls }} / 2 and records >= {{ least_pace }} * calls_a_minute * minutes_spanned
    and records >= {{ least_rise }} * (on_the_day - records) / 1440 * minutes_spanned
qualify row_number() over (partition by record_key order by records desc, feed asc, by_end asc, minute asc) = 1

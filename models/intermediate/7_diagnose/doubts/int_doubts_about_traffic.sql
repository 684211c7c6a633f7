{{ config(materialized='ephemeral') }}

-- Premise: our logs would show this call. These doubts come from what the unexplained records of a pool have in common.
-- Records that another doubt already explains are no evidence here.
with suspects as (
    select overcharges.*
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    semi join {{ ref('int_seconds_causes') }} as causes
        on overcharges.record_key = causes.record_key and not causes.needs_no_log
    anti join {{ ref('int_doubts_about_logs') }} as doubts
        on overcharges.record_key = doubts.record_key and doubts.doubt_type <> 'log_silence'
    where
        overcharges.seconds_cause = 'phantom_call'
        or overcharges.seconds_cause = 'unanswered_billed' and overcharges.billed_seconds is distinct from 0
),

phantoms as (
    select *, if(direction = 'inbound', callee_e164, caller_e164) as our_e164
    from suspects
    where seconds_cause = 'phantom_call'
),

pools as (
    select vendor, day, pool from {{ ref('int_pools') }}
    where (vendor, pool) in (select (vendor, pool) from phantoms)
),

our_numbers as materialized (
    select numbers.vendor, pools.pool, numbers.number_e164, sum(coalesce(numbers.logged_calls, numbers.calls)) as calls
    from {{ ref('int_daily_numbers') }} as numbers
    inner join pools on numbers.day = pools.day and numbers.vendor = pools.vendor
    where coalesce(numbers.logged_calls, numbers.calls) > 0
    group by all
),

-- An office calls from a few numbers, each many times. Many records from others stand out, however they are spread.
few_numbers as (
    select vendor, pool from our_numbers
    group by all
    having sum(calls) >= 10 * count(*)
),

strangers as (
    select
        phantoms.*,
        count(*) over (partition by phantoms.vendor, phantoms.pool, phantoms.our_e164) as from_number,
        count(*) over (partition by phantoms.vendor, phantoms.pool) as from_strangers,
        count(distinct phantoms.our_e164) over (partition by phantoms.vendor, phantoms.pool) as numbers
    from phantoms
    anti join our_numbers
        on
            phantoms.vendor = our_numbers.vendor and phantoms.pool = our_numbers.pool
            and phantoms.our_e164 = our_numbers.number_e164
    where phantoms.our_e164 is not null
),

from_unlogged_numbers as (
    select
        strangers.record_key,
        if(strangers.direction = 'inbound', 'unlogged_callee', 'unlogged_caller') as doubt_type,
        -- A few numbers are a question each, and many are one.
        if(
            strangers.from_number >= 3 and strangers.from_number * 5 >= strangers.from_strangers,
            '+' || strangers.our_e164, null
        ) as trait,
        'They are ' || if(strangers.direction = 'inbound', 'to ', 'from ')
        || coalesce(trait || ', a number that is', 'numbers that are') || ' in none of our logs for this vendor' as seen
    from strangers
    where
        strangers.from_number >= least(8, greatest(3, strangers.from_strangers / 4))
        or strangers.from_strangers >= 3 * strangers.numbers
        or strangers.from_strangers >= greatest(3, 0.06 * strangers.pool_records)
        and (strangers.vendor, strangers.pool) in (select (vendor, pool) from few_numbers)
),

to_unlogged_numbers as (
    select
        record_key,
        'unlogged_callee' as doubt_type,
        coalesce('+' || callee_e164, callee_text) as trait,
        'They are to ' || trait || ', a number that is in none of our logs for this vendor' as seen
    from phantoms
    window number as (partition by vendor, pool, callee_e164, callee_text)
    qualify count(*) over number >= if(callee_e164 is null, 2, 5) and not bool_or(is_callee_logged) over number
),

placed as (
    {{ with_destination_number('phantoms', ref('int_destination_prefixes')) }}
),

logged_destinations as (
    select distinct days.vendor, pools.pool, days.destination
    from {{ ref('int_destination_days') }} as days
    inner join pools on days.day = pools.day and days.vendor = pools.vendor
    where days.own_calls > 0
),

to_unlogged_destinations as (
    select
        named.record_key,
        'unlogged_destination' as doubt_type,
        named.destination as trait,
        'They are to ' || named.destination || ', where our logs have no calls for this vendor' as seen
    from ({{ with_destination_name('placed', ref('int_destination_prefixes')) }}) as named
    anti join logged_destinations as logged
        on named.vendor = logged.vendor and named.pool = logged.pool and named.destination = logged.destination
    where named.pool_pairs >= 30 and named.callee_e164 is not null
    qualify count(*) over (partition by named.vendor, named.pool, named.destination) >= 3
),

feed_sizes as (
    select hours.vendor, pools.pool, batches.feed, sum(hours.row_count - hours.repeated_count) as records
    from {{ ref('int_hourly_rows') }} as hours
    inner join pools on hours.day = pools.day and hours.vendor = pools.vendor
    inner join {{ ref('stg_call_batches') }} as batches on hours.batch_id = batches.batch_id
    group by all
),

in_unlogged_feeds as (
    select
        phantoms.record_key,
        'unlogged_records' as doubt_type,
        sizes.feed as trait,
        'Hardly any record of the feed ' || sizes.feed || ' is in our logs' as seen
    from phantoms
    inner join {{ ref('stg_call_batches') }} as batches on phantoms.vendor_batch_id = batches.batch_id
    inner join feed_sizes as sizes
        on phantoms.vendor = sizes.vendor and phantoms.pool = sizes.pool and batches.feed = sizes.feed
    where phantoms.pool_pairs > 0
    qualify count(*) over (partition by sizes.vendor, sizes.pool, sizes.feed) >= greatest(3, 0.8 * sizes.records)
),

too_short_to_log as (
    select
        record_key,
        'unlogged_length' as doubt_type,
        null as trait,
        'They are shorter than the '
        || {{ seconds_text('pool_shortest_ms') }}
        || ' s of the shortest call in our logs' as seen
    from suspects
    where
        pool_pairs >= 30 and pool_shortest_ms >= 2000 and billed_seconds > 0
        and coalesce(vendor_duration_ms - 1000, (billed_seconds - least(first_increment_s, 6)) * 1000)
        < pool_shortest_ms
    qualify count(if(seconds_cause = 'phantom_call', 1, null)) over (partition by vendor, pool) >= 5
),

with_a_trait as (
    select * from too_short_to_log
    union all
    select * from from_unlogged_numbers
    union all
    select * from to_unlogged_numbers
    union all
    select * from to_unlogged_destinations
    union all
    select * from in_unlogged_feeds
),

-- A vendor that makes up one call in eight, or half of them on a day, would be rarer than a missing log.
-- False answers are common enough to need more.
too_many as (
    select
        record_key,
        'many_unexplained' as doubt_type,
        seconds_cause as trait,
        'A large share of the vendor''s records '
        || if(seconds_cause = 'phantom_call', 'are in none of our logs', 'are calls that we logged as unanswered')
            as seen
    from suspects
    where
        record_key not in (select record_key from with_a_trait)
        and record_key not in (select record_key from {{ ref('int_doubts_about_logs') }})
    window
        pool as (partition by vendor, pool, seconds_cause),
        one_day as (partition by vendor, day, seconds_cause)
    qualify
        count(*) over pool >= greatest(10, if(seconds_cause = 'phantom_call', 0.12, 0.5) * pool_records)
        or count(*) over pool >= 3 and count(*) over pool > 0.5 * pool_records and pool_pairs = 0
        or count(*) over one_day >= greatest(
            if(day_pairs = 0 and pool_records >= 20, 3, 10),
            if(seconds_cause = 'phantom_call', 0.25, 0.5) * usual_day_records
        )
)

select * from with_a_trait
union all
select * from too_many

with events as not materialized (
    select *, hash(vendor, event_id, unit, occurred_at) as event_hash
    from {{ source('raw', 'usage_log') }}
),

-- Sorting finds the few equal hashes sooner than grouping by them does.
shared_hashes as (
    select event_hash from events
    qualify event_hash = lag(event_hash) over (order by event_hash)
),

-- Ids may start again in each file, so an event is known by its time and unit too.
deliveries as (
    select
        vendor,
        day,
        batch_id,
        event_id,
        unit,
        occurred_at,
        is_utc,
        if(event_id is null, coalesce(quantity, 1), null) as stated_quantity,
        count(*) as row_count,
        sum(coalesce(quantity, 1)) as total,
        max(coalesce(quantity, 1)) as largest
    from events
    where event_hash in (select event_hash from shared_hashes)
    group by all
),

-- Of an id's versions the largest stands, which accuses nobody. Without ids, equal rows in one file are different
-- events, and another file of the feed repeats them one for one.
repeats as (
    select
        deliveries.*,
        if(
            event_id is null,
            least(row_count, coalesce(max(row_count) over earlier, 0)),
            row_count - if(count(*) over earlier = 0, 1, 0)
        ) as repeated_count,
        total - (row_count - repeated_count) * largest as repeated_quantity
    from deliveries
    inner join {{ ref('stg_call_batches') }} as batches on deliveries.batch_id = batches.batch_id
    window earlier as (
        partition by deliveries.vendor, event_id, unit, occurred_at, stated_quantity, if(event_id is null, feed, null)
        order by largest desc, batches.file_order asc rows between unbounded preceding and 1 preceding
    )
),

-- Time zones are slow, so they are applied to quarter hours and not to rows.
quarters as (
    select
        vendor,
        day,
        batch_id,
        unit,
        is_utc,
        min(occurred_at) as first_at,
        max(occurred_at) as last_at,
        count(*) as row_count,
        sum(coalesce(quantity, 1)) as quantity,
        count(quantity) > 0 as states_quantity
    from events
    group by vendor, day, batch_id, unit, is_utc, {{ quarter_hour('occurred_at') }}

    union all by name

    select
        vendor,
        day,
        batch_id,
        unit,
        is_utc,
        min(occurred_at) as first_at,
        sum(repeated_count) as repeated_count,
        -sum(repeated_quantity) as quantity,
        sum(repeated_quantity) filter (where event_id is null) as unsure_quantity
    from repeats
    group by vendor, day, batch_id, unit, is_utc, {{ quarter_hour('occurred_at') }}
),

in_utc as (
    select
        quarters.* replace (
            if(is_utc, quarters.first_at, {{ to_utc('quarters.first_at', 'batches.timezone') }}) as first_at,
            if(is_utc, quarters.last_at, {{ to_utc('quarters.last_at', 'batches.timezone') }}) as last_at
        )
    from quarters
    inner join {{ ref('stg_call_batches') }} as batches on quarters.batch_id = batches.batch_id
)

select
    vendor,
    day,
    batch_id,
    unit,
    date_trunc('hour', in_utc.first_at) as hour_start,
    min(in_utc.first_at) as first_at,
    max(last_at) as last_at,
    sum(row_count)::bigint as row_count,
    coalesce(sum(repeated_count), 0)::bigint as repeated_count,
    sum(quantity)::decimal(18, 6) as quantity,
    sum(unsure_quantity)::decimal(18, 6) as unsure_quantity,
    bool_or(states_quantity) as states_quantity
from in_utc
group by all

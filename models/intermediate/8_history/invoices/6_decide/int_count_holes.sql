{% set least_lost_rows = 10 %}  {# An empty day is lost data if the log usually has this many rows on such a day. #}
{% set few_rows = 100 %}  {# A count of fewer rows than this could have lost any number of them. #}
{% set busy_factor = 2 %}  {# What was lost may have been this many times the usual. #}
{% set long_call_minutes = 60 %}

with counts as (
    select * from {{ ref('int_count_costs') }}
    where charge_key in (select charge_key from {{ ref('int_price_errors') }})
),

units_logged as (
    select batches.feed, list(distinct {{ unit_name('hours.unit') }}) as units
    from {{ ref('int_hourly_rows') }} as hours
    inner join {{ ref('stg_batches') }} as batches on hours.batch_id = batches.batch_id
    where hours.unit is not null
    group by batches.feed
),

-- Short calls rest on our log too, because a CDR's billed seconds do not show how short its call was.
logs as (
    select distinct counts.count_key, counts.begins_at, counts.ends_at, unnest(logs.feeds) as feed
    from counts
    inner join {{ ref('int_vendor_logs') }} as logs on counts.vendor = logs.vendor
    where counts.source in ('call_log', 'records')

    union

    select counts.count_key, counts.begins_at, counts.ends_at, feeds.feed
    from counts
    inner join {{ ref('stg_feeds') }} as feeds
        on feeds.kind = 'usage_log' and counts.vendor = coalesce(feeds.vendor, counts.vendor)
    left join units_logged on feeds.feed = units_logged.feed
    where counts.source = 'usage_log' and coalesce({{ unit_name('counts.per') }} in units_logged.units, true)
),

gaps as (
    select
        logs.count_key,
        'Our log ' || gaps.feed || ' does not cover ' || {{ time_span('gaps.gap_from', 'gaps.gap_until') }} || ': '
        || gaps.reason as seen
    from logs
    inner join {{ ref('int_feed_gaps') }} as gaps on logs.feed = gaps.feed
    where {{ gap_reaches('gaps', 'logs.begins_at', 'logs.ends_at') }}
),

rejected_rows as (
    select
        counts.count_key,
        {{ counted('count(*)', 'row') }} || ' of our log could not be loaded, such as in ' || min(batches.file) as seen,
        count(*) * if(
            counts.per like '%minute', {{ long_call_minutes }},
            greatest({{ divided('counts.quantity', 'counts.population') }} * {{ busy_factor }}, 1)
        ) as more_quantity
    from {{ ref('stg_rejected_rows') }} as rejected
    inner join {{ ref('stg_batches') }} as batches on rejected.batch_id = batches.batch_id
    inner join logs
        on batches.feed = logs.feed and batches.first_at < logs.ends_at and batches.last_at >= logs.begins_at
    inner join counts on logs.count_key = counts.count_key
    where not rejected.is_harmless
    group by counts.count_key, counts.per, counts.quantity, counts.population
),

days as (
    select
        calendar.count_key,
        calendar.day,
        sum(logged.events) as day_rows,
        avg(nullif(day_rows, 0)) over (partition by calendar.count_key, isodow(calendar.day) > 5) as usual_rows,
        sum(day_rows) over (partition by calendar.count_key) as period_rows
    from (
        select *, unnest(generate_series(period_start, period_end, interval 1 day))::date as day from counts
    ) as calendar
    left join {{ ref('int_logged_days') }} as logged
        on
            calendar.source = logged.source and calendar.day = logged.vendor_date
            and logged.kind = {{ logged_kind('calendar') }}
            and calendar.vendor = coalesce(logged.vendor, calendar.vendor)
    group by calendar.count_key, calendar.day
),

empty_days as (
    select
        counts.count_key,
        'Our log has nothing for ' || {{ counted('count(*)', 'day') }} || ' from ' || min(days.day)
        || ', though it usually has ' || round(avg(days.usual_rows))::bigint || ' rows on such a day' as seen,
        if(
            counts.basis = 'deck' or counts.allowed_percent is not null or counts.population < {{ few_rows }}, null,
            round(counts.quantity * {{ busy_factor }} * sum(days.usual_rows / days.period_rows), 2)::decimal(18, 6)
        ) as more_quantity
    from days
    inner join counts on days.count_key = counts.count_key
    where coalesce(days.day_rows, 0) = 0 and days.usual_rows >= {{ least_lost_rows }}
    group by counts.count_key, counts.basis, counts.allowed_percent, counts.population, counts.quantity
),

-- A unit that no price names may be another spelling of this one.
unknown_units as (
    select
        counts.count_key,
        'Our usage log has ' || {{ as_figure('sum(hours.quantity)') }} || ' of units that no price names, such as "'
        || min(hours.unit) || '"' as seen,
        sum(hours.quantity) as more_quantity
    from counts
    inner join {{ ref('int_hourly_rows') }} as hours
        on
            counts.source = 'usage_log' and hours.unit is not null
            and counts.vendor = coalesce(hours.vendor, counts.vendor)
            and hours.hour_start >= counts.begins_at and hours.hour_start < counts.ends_at
    where
        {{ unit_name('hours.unit') }} not in (
            select {{ unit_name('price.per') }}
            from (select unnest(prices) as price from {{ ref('stg_invoice_terms') }}) as prices
            where price.per is not null
        )
    group by counts.count_key
),

unlogged as (
    select
        count_key,
        case
            when source not in ('call_log', 'usage_log') or basis = 'deck' then null
            when population is null then 'Our logs have nothing to count as ' || per || ' in the period'
            when marks is not null and not has_marks
                then 'No call has the column that the price ' || price_name || ' needs'
            when (per like '%attempt' or allowed_percent is not null) and population = calls
                then 'Our logs have no unanswered calls'
        end as seen
    from counts
    where seen is not null
),

inventory as (
    select counts.count_key, limits.seen
    from counts
    inner join {{ ref('int_inventory_limits') }} as limits
        on counts.source = 'inventory' and counts.vendor = limits.vendor and counts.period_end < limits.ends_before
)

select * from rejected_rows -- noqa: AM07
union all by name
select * from gaps
union all by name
select * from empty_days
union all by name
select * from unknown_units
union all by name
select * from unlogged
union all by name
select * from inventory

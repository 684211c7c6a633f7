{{ config(materialized='phase_days') }}

{% set near_spread_ms = 12 * 3600000 %} {# with clocks no further apart, matching stays within near_hours #}
{% set near_hours = 18 %}
{% set far_hours = 48 %}
{% set margin_hours = var('match_margin_hours') + 1 %} {# matching goes by whole hours #}
{% set long_call_ms = (var('match_margin_hours') - 1) * 3600000 %} {# a shorter call fits in the margin #}

with days as (
    select vendor, day, day + interval '23:59:59.999999' as day_ends_at, sum(partial_records) > 0 as has_parts
    from {{ source('ledger', 'batch_days') }}
    where batch_id in (select batch_id from {{ ref('stg_call_batches') }})
    group by all
),

daily_clocks as (
    select
        vendor,
        day,
        min(offset_ms) as least_offset_ms,
        max(offset_ms) as most_offset_ms,
        bool_or(talk_factor <> 0) as has_hang_up_stamps
    from {{ ref('int_clocks') }}
    group by all
),

-- The clocks of the days beside it count too.
spreads as (
    select
        days.vendor,
        days.day,
        days.day_ends_at,
        days.has_parts,
        greatest(max(clocks.most_offset_ms), 0) - least(min(clocks.least_offset_ms), 0) as spread_ms
    from (select *, day + unnest([-1, 0, 1]) as near_day from days) as days
    left join daily_clocks as clocks on days.vendor = clocks.vendor and days.near_day = clocks.day
    group by all
),

-- Where a timestamp may be the hang-up, the call may lie before it.
hang_up_vendors as (
    select distinct vendor from daily_clocks
    where has_hang_up_stamps
),

long_calls as (
    select
        hours.vendor,
        hours.first_at - to_milliseconds(if(hang_up_vendors.vendor is null, 0, hours.longest_ms)) as began_at,
        hours.last_at + to_milliseconds(hours.longest_ms) as ended_at,
        unnest(range(began_at::date - 2, ended_at::date + 3, interval 1 day))::date as near_day
    from {{ ref('int_hourly_rows') }} as hours
    left join hang_up_vendors on hours.vendor = hang_up_vendors.vendor
    where hours.longest_ms > {{ long_call_ms }}
),

-- Each day that a long call touches is matched with all of that call, so they all pair it in the same way.
spans as (
    select
        spreads.*,
        to_milliseconds(spreads.spread_ms) + interval {{ margin_hours }} hour as margin,
        min(least(spreads.day, long_calls.began_at)) as spans_from,
        max(greatest(spreads.day_ends_at, long_calls.ended_at)) as spans_until
    from spreads
    left join long_calls
        on
            spreads.vendor = long_calls.vendor and spreads.day = long_calls.near_day
            and long_calls.began_at - to_milliseconds(spreads.spread_ms) <= spreads.day_ends_at + interval 1 hour
            and long_calls.ended_at + to_milliseconds(spreads.spread_ms) >= spreads.day - interval 1 hour
    group by all
),

reaches as (
    select
        *,
        to_hours(if(spread_ms > {{ near_spread_ms }} or has_parts, {{ far_hours }}, {{ near_hours }})) as reach
    from spans
)

select
    vendor,
    day,
    spans_from,
    spans_until,
    least(day - reach, date_trunc('hour', spans_from - margin)) as reads_from,
    greatest(day_ends_at + reach, date_trunc('hour', spans_until + margin) + interval 1 hour) as reads_until
from reaches

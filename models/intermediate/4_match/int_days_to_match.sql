{{ config(materialized='phase_days') }}

{% set near_spread_ms = 12 * 3600000 %} {# with clocks no further apart, matching stays within near_hours #}
{% set near_hours = 18 %}
{% set far_hours = 48 %}

with days as (
    select vendor, day, sum(partial_records) > 0 as has_parts
    from {{ source('ledger', 'batch_days') }}
    where batch_id in (select batch_id from {{ ref('stg_call_batches') }})
    group by all
),

reaches as (
    select
        days.vendor,
        days.day,
        greatest(max(clocks.offset_ms), 0) - least(min(clocks.offset_ms), 0) as spread_ms,
        if(spread_ms > {{ near_spread_ms }} or bool_or(days.has_parts), {{ far_hours }}, {{ near_hours }}) as reach_hours
    from (select *, day + unnest([-1, 0, 1]) as near_day from days) as days
    left join {{ ref('int_clocks') }} as clocks on days.vendor = clocks.vendor and days.near_day = clocks.day
    group by days.vendor, days.day
)

select
    vendor,
    day,
    day - to_hours(reach_hours) as reads_from,
    day + interval '23:59:59.999999' + to_hours(reach_hours) as reads_until
from reaches

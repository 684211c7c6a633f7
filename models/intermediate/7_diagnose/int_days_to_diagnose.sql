{{ config(materialized='phase_days') }}

with overcharges as (
    select vendor, day, min(earliest_at)::date as earliest_day, max(latest_at)::date as latest_day
    from {{ ref('int_overcharges') }}
    group by all
)

-- The days of a pool get the same window, and so are diagnosed together. A CDR's twin can be two days before it.
select
    pools.vendor,
    pools.day,
    min(least(pools.day - 2, overcharges.earliest_day)) over pool as reads_from,
    max(greatest(pools.day + 1, overcharges.latest_day)) over pool as reads_until
from {{ ref('int_pools') }} as pools
left join overcharges on pools.vendor = overcharges.vendor and pools.day = overcharges.day
window pool as (partition by pools.vendor, pools.pool)

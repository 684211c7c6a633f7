{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'day', 'until': 'day'}}) }}

-- One charge cannot show a pattern. A day with a thousand overcharges is evidence enough, and the quieter days of a
-- billing cycle are judged together. A cycle with less than a week of days goes with the one beside it.
with overcharges as (
    select vendor, day, count(*) as records from {{ ref('int_overcharges') }}
    group by all
),

days as (
    select
        totals.vendor,
        totals.day,
        any_value(overcharges.records) >= 1000 as is_busy,
        {{ cycle_start('totals.day', 'any_value(vendors.cycle_start_day)') }} as billing_cycle,
        sum(totals.vendor_records) as day_records,
        sum(totals.pairs) as day_pairs,
        sum(totals.own_calls - totals.answered_calls) as day_attempts,
        min(totals.least_charge) as least_charge,
        min(totals.shortest_ms) as shortest_ms
    from {{ ref('int_daily_totals') }} as totals
    inner join {{ ref('stg_vendors') }} as vendors on totals.vendor = vendors.vendor
    left join overcharges on totals.vendor = overcharges.vendor and totals.day = overcharges.day
    group by totals.vendor, totals.day
),

cycles as (
    select
        vendor,
        billing_cycle,
        count(*) >= 7 as is_long,
        lag(billing_cycle) over in_order as previous_cycle,
        if(lead(count(*)) over in_order >= 7, lead(billing_cycle) over in_order, null) as next_long_cycle
    from days
    group by vendor, billing_cycle
    window in_order as (partition by vendor order by billing_cycle)
),

pooled as (
    select
        days.* exclude (is_busy, billing_cycle),
        case
            when days.is_busy then days.day::varchar
            when cycles.is_long then 'cycle ' || cycles.billing_cycle
            else 'cycle ' || coalesce(cycles.previous_cycle, cycles.next_long_cycle, cycles.billing_cycle)
        end as pool
    from days
    inner join cycles on days.vendor = cycles.vendor and days.billing_cycle = cycles.billing_cycle
)

select
    * exclude (least_charge, shortest_ms, day_attempts),
    sum(day_records) over pool as pool_records,
    sum(day_pairs) over pool as pool_pairs,
    sum(day_attempts) over pool as pool_attempts,
    median(nullif(day_records, 0)) over pool as usual_day_records,
    min(shortest_ms) over pool as pool_shortest_ms,
    min(least_charge) over pool as pool_least_charge
from pooled
window pool as (partition by vendor, pool)

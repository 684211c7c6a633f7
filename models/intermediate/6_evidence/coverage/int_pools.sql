{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'day', 'until': 'day'}}) }}

{% set least_days = 7 %}

-- One charge cannot show a pattern. A busy day is evidence enough, and the quieter days of a billing cycle are judged
-- together. A cycle with less than a week of days goes with the one beside it.
with overcharges as (
    select vendor, day, count(*) as cdrs from {{ ref('int_overcharges') }}
    group by all
),

days as (
    select
        totals.vendor,
        totals.day,
        sum(totals.vendor_records) >= {{ var('busy_day_cdrs') }}
        or any_value(overcharges.cdrs) >= {{ var('busy_day_overcharges') }} as is_busy,
        {{ cycle_start('totals.day', 'any_value(vendors.cycle_start_day)') }} as billing_cycle
    from {{ ref('int_daily_totals') }} as totals
    inner join {{ ref('stg_vendors') }} as vendors on totals.vendor = vendors.vendor
    left join overcharges on totals.vendor = overcharges.vendor and totals.day = overcharges.day
    group by totals.vendor, totals.day
),

cycles as (
    select
        vendor,
        billing_cycle,
        count(*) >= {{ least_days }} as is_long,
        lag(billing_cycle) over in_order as previous_cycle,
        if(lead(count(*)) over in_order >= {{ least_days }}, lead(billing_cycle) over in_order, null) as next_long_cycle
    from days
    group by vendor, billing_cycle
    window in_order as (partition by vendor order by billing_cycle)
)

select
    days.vendor,
    days.day,
    case
        when days.is_busy then days.day::varchar
        when cycles.is_long then 'cycle ' || cycles.billing_cycle
        else 'cycle ' || coalesce(cycles.previous_cycle, cycles.next_long_cycle, cycles.billing_cycle)
    end as pool
from days
inner join cycles on days.vendor = cycles.vendor and days.billing_cycle = cycles.billing_cycle

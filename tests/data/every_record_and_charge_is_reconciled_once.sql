-- Over all of history, so that a call lost or counted twice across midnight shows too.
with movements as (
    select vendor, day, row_count - repeated_count as records, charge from {{ ref('int_hourly_rows') }}
    where unit is null
    union all
    select vendor, day, -1 as records, null as charge from {{ ref('int_absorbed_parts') }}
    union all
    select vendor, day, -own_calls as records, null as charge from {{ ref('int_daily_totals') }}
    union all
    select vendor, stamp_date as day, -vendor_records as records, -billed_amount as charge
    from {{ ref('int_daily_totals') }}
),

-- An archived cycle's edge is built afresh. Under other rules it may pair differently with the days that stand.
outdated as (
    select * from {{ source('build', 'archived_cycles') }}
    where has_other_inputs or has_other_code
),

-- The parts of a call across such a cycle's edge take their charges with them. Then only records can be counted.
with_parts_at_an_edge as (
    select parts.vendor
    from {{ ref('int_absorbed_parts') }} as parts
    inner join outdated
        on parts.day in (outdated.first_day, outdated.last_day + 1) and parts.call_charge is not null
),

days as (
    select movements.vendor, movements.day, sum(movements.records) as records, sum(movements.charge) as charge
    from movements
    anti join outdated on movements.day between outdated.first_day and outdated.last_day
    group by all
)

select
    vendor,
    min(day) filter (where records <> 0 or charge <> 0) as first_day,
    max(day) filter (where records <> 0 or charge <> 0) as last_day,
    sum(records) as records_lost,
    sum(charge) as money_lost
from days
group by vendor
having
    records_lost <> 0
    or money_lost <> 0 and vendor not in (select edge.vendor from with_parts_at_an_edge as edge)

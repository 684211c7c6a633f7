-- Over all of history, so that a call lost or counted twice across midnight shows too.
with movements as (
    select vendor, day, row_count - repeated_count as records, charge from {{ ref('int_hourly_rows') }}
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
)

select movements.vendor, sum(movements.records) as records_lost, sum(movements.charge) as money_lost
from movements
anti join outdated on movements.day between outdated.first_day and outdated.last_day
group by movements.vendor
-- The parts of a call across such a cycle's last midnight take their charges with them, so only records are counted.
having
    sum(movements.records) <> 0
    or sum(movements.charge) <> 0 and not exists (select others.first_day from outdated as others)

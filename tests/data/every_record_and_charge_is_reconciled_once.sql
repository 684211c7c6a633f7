-- Over all of history, so that a call lost or counted twice across midnight shows too.
with movements as (
    select vendor, row_count - repeated_count as records, charge from {{ ref('int_hourly_rows') }}
    union all
    select vendor, -1 as records, null as charge from {{ ref('int_absorbed_parts') }}
    union all
    select vendor, -own_calls - vendor_records as records, -billed_amount as charge from {{ ref('int_daily_totals') }}
)

select vendor, sum(records) as records_lost, sum(charge) as money_lost
from movements
group by vendor
having sum(records) <> 0 or sum(charge) <> 0

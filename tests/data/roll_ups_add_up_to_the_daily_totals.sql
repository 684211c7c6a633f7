-- The two are summed from the calls apart.
with rolled_up as (
    select vendor, day, sum(own_calls) as calls, sum(billed_amount) as billed, sum(expected_amount) as expected
    from {{ ref('int_destination_days') }}
    group by all
),

totals as (
    select vendor, day, sum(own_calls) as calls, sum(billed_amount) as billed, sum(expected_amount) as expected
    from {{ ref('int_daily_totals') }}
    group by all
)

select rolled_up as by_destination, totals as by_day
from rolled_up
full join totals on rolled_up.vendor is not distinct from totals.vendor and rolled_up.day = totals.day
where rolled_up is distinct from totals

with days as (
    select
        vendor, billing_cycle, day, vendor_date, direction,
        sum(coalesce(expected_amount, 0) + coalesce(unbilled_amount, 0)) as own_amount
    from {{ ref('int_daily_totals') }}
    group by all
),

-- A tier's discount belongs to the whole cycle, so its days share it by their cost.
tier_days as (
    select
        days.*,
        tiers.amount as tier_amount,
        sum(greatest(days.own_amount, 0)) over same_cycle as pool_amount,
        sum(greatest(days.own_amount, 0)) over (same_cycle order by days.day, days.vendor_date) as amount_so_far
    from days
    inner join {{ ref('int_cycle_tiers') }} as tiers
        on days.vendor = tiers.vendor and days.billing_cycle = tiers.billing_cycle and days.direction = tiers.direction
    where tiers.amount > 0
    window same_cycle as (partition by days.vendor, days.billing_cycle, days.direction)
)

select vendor, billing_cycle, day, vendor_date, 'outbound' as direction, 'bundle' as kind, amount
from {{ ref('int_bundle_discounts') }}
union all
select vendor, billing_cycle, day, vendor_date, direction, 'tier' as kind, {{ pro_rata('tier_amount') }} as amount
from tier_days

-- A discount or a shortfall belongs to no one destination or account, so each kind has its own row in the cost marts.
select
    discounts.vendor,
    discounts.day as call_date,
    discounts.billing_cycle,
    discounts.direction,
    if(discounts.kind = 'bundle', 'Bundles', 'Volume tiers') as destination,
    -sum(discounts.amount) as cost_amount,
    vendors.currency
from {{ ref('int_daily_discounts') }} as discounts
inner join {{ ref('stg_vendors') }} as vendors on discounts.vendor = vendors.vendor
where discounts.amount <> 0
group by all

union all

select
    vendor, last_day as call_date, billing_cycle, 'outbound' as direction, 'Commitment shortfall' as destination,
    shortfall_amount as cost_amount, currency
from {{ ref('int_cycle_costs') }}
where shortfall_amount > 0

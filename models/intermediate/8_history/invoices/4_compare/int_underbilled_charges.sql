-- The vendor may bill the rest in the next period, or under another destination.
select
    charge_key,
    item_key,
    vendor,
    period_start,
    period_end,
    basis,
    counted_amount - charge_amount as amount,
    counted_quantity - charge_units as quantity
from {{ ref('int_line_allowances') }}
where
    counted_amount - charge_amount > tolerated_amount - counted_amount + charge_cents
    and coalesce(charge_units < least_quantity, true)
    and allowed_percent is null and per not in ('number', 'shortfall')
qualify row_number() over (partition by charge_key order by line_key) = 1

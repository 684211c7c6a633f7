select number, vendor, gap_type, account, explanation, round(amount, 2) as monthly_amount, currency, file, line
from fct_inventory_gaps
-- The eight most expensive of each kind, then the next eight.
order by
    (row_number() over (partition by gap_type order by amount desc, number, vendor) - 1) // 8,
    amount desc, gap_type, number, vendor

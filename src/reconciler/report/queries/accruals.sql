select *, count(*) over () as total
from fct_accruals
where accrued_amount <> 0
order by billing_cycle desc, vendor
limit 36

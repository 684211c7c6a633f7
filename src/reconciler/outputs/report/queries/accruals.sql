select
    billing_cycle,
    vendor,
    currency,
    round(uninvoiced_amount, 2) as uninvoiced,
    round(accrued_amount, 2) - uninvoiced as unlisted,
    round(accrued_amount, 2) as to_accrue
from fct_accruals
where accrued_amount <> 0
order by billing_cycle desc, vendor

select
    billing_cycle,
    vendor,
    currency,
    round(uninvoiced_amount, 2) as uninvoiced,
    round(uninvoiced_amount + unlisted_amount, 2) - uninvoiced as unlisted,
    round(accrued_amount, 2) - uninvoiced - unlisted as discounts_and_shortfall,
    round(accrued_amount, 2) as to_accrue,
    warning
from fct_accruals
where accrued_amount <> 0 or warning is not null
order by billing_cycle desc, vendor

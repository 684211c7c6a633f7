-- How much usage has no invoice yet, by cycle?
select
    billing_cycle,
    sum(uninvoiced_amount) as listed_not_invoiced,
    sum(unlisted_amount) as not_listed,
    sum(accrued_amount) as accrual,
    currency
from {{ ref('fct_accruals') }}
group by all
order by billing_cycle desc, currency asc

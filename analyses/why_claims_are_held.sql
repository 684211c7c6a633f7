-- What is missing before held claims can be sent, and how much is each thing worth?
select vendor, hold_reason, hold_detail, count(*) as errors, sum(amount) as amount, currency
from {{ ref('fct_vendor_errors') }}
where claim_status = 'held'
group by all
order by currency asc, amount desc

select
    vendor,
    balances.currency,
    min(dispute_by) filter (where to_claim > 0) as first_deadline,
    sum(columns(balances.* exclude (vendor, invoice_id, currency, unsent, claimable)))
from balances
left join fct_invoice_reconciliation using (vendor, invoice_id)
group by all
order by sum(to_claim) desc, sum(unsent + held) desc, vendor, currency

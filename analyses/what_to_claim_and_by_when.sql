-- Which invoices have proved overcharges, and when does the right to dispute each one end?
select
    invoices.dispute_by,
    invoices.vendor,
    invoices.invoice_id,
    invoices.claimable_amount,
    invoices.held_amount,
    invoices.currency,
    invoices.claimable_amount >= vendors.dispute_minimum as reaches_minimum
from {{ ref('fct_invoice_reconciliation') }} as invoices
inner join {{ ref('dim_vendors') }} as vendors on invoices.vendor = vendors.vendor
where invoices.claimable_amount > 0
order by invoices.dispute_by asc, invoices.claimable_amount desc

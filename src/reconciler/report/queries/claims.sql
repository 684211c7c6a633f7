select
    claims.*,
    invoices.place,
    claims.dispute_by - getvariable('today') as days_left,
    count(*) over () as total
from fct_recoveries as claims
left join shown_invoices as invoices using (vendor, invoice_id)
where claims.unclaimed_amount > 0 or claims.held_amount > 0
order by
    claims.is_worth_sending and days_left >= 0 desc, days_left < 0, abs(days_left),
    claims.currency, claims.unclaimed_amount desc, claims.vendor, claims.invoice_id
limit 40

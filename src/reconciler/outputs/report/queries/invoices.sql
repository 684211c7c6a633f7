select
    vendor, invoice_id, invoices.period_start, invoices.period_end, invoices.dispute_by, balances.currency,
    invoiced, unchecked, to_claim, too_late, not_invoiced, too_small, sent_since, held, dismissed, awaited, recovered,
    claimed, denied, invoices.may_lack_lines,
    shown.place as page_place,
    unsent as page_unsent,
    unsent + sent_since + held > 0 as page_is_open,
    invoices.dispute_by - getvariable('today') as page_days_left
from balances
left join fct_invoice_reconciliation as invoices using (vendor, invoice_id)
left join shown_invoices as shown using (vendor, invoice_id)
order by
    page_is_open desc, page_days_left < 0, to_claim + held = 0, abs(page_days_left),
    balances.currency, unsent desc, vendor, invoice_id

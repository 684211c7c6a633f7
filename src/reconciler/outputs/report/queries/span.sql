select
    span.*,
    (select count(*) from shown_vendors) as vendors,
    (select coalesce(sum(vendor_records), 0) from fct_vendor_days) as records,
    (select count(*) from fct_invoice_reconciliation) as invoices,
    (select count(*) from balances where unsent + sent_since + held > 0) as open_invoices,
    (
        select min(dispute_by) from fct_invoice_reconciliation
        semi join (from balances where to_claim > 0) using (vendor, invoice_id)
    ) as first_deadline,
    (select count(*) from fct_invoice_reconciliation where may_lack_lines) as short_invoices,
    (select count(*) from fct_accruals where warning is not null) as unsure_accruals,
    (select count(*) from signals where is_recent) as recent_signals
from span

select
    invoices.vendor,
    invoices.invoice_id,
    'invoice_exceeds_cdrs' as error_type,
    invoices.usage_amount - detail.cdr_amount as amount,
    invoices.currency,
    if(detail.shortfall is null, null, 'detail_incomplete') as hold_reason,
    detail.shortfall as hold_detail,
    'Usage is invoiced at ' || {{ as_text('invoices.usage_amount') }} || '. The vendor''s ' || detail.vendor_records
    || ' records add up to ' || {{ as_text('detail.cdr_amount') }} || '.' as explanation,
    {{ cycle_start('invoices.period_start', 'vendors.cycle_start_day') }} as billing_cycle,
    invoices.file,
    invoices.line,
    invoices.invoice_id as subject
from {{ ref('int_invoices') }} as invoices
inner join {{ ref('int_invoice_detail') }} as detail
    on invoices.vendor = detail.vendor and invoices.invoice_id = detail.invoice_id
inner join {{ ref('stg_vendors') }} as vendors on invoices.vendor = vendors.vendor
-- Each line may be rounded up to a cent.
where invoices.usage_lines > 0 and invoices.usage_amount - detail.cdr_amount >= 0.01 * invoices.usage_lines

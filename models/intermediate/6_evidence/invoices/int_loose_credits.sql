-- A credit that no dispute accounts for may refund an overcharge that the vendor found itself.
with credits as (
    select lines.*, invoices.issue_order
    from {{ ref('int_invoice_lines') }} as lines
    inner join {{ ref('int_invoices') }} as invoices
        on lines.vendor = invoices.vendor and lines.invoice_id = invoices.invoice_id
    where
        lines.line_type = 'credit' and lines.amount < 0
        and lines.line_key not in (select line_key from {{ ref('int_credit_candidates') }})
)

select
    credits.line_key,
    invoices.vendor,
    invoices.invoice_id,
    -credits.amount as amount,
    credits.cent,
    invoices.invoice_id <> credits.invoice_id
    and (
        {{ names_id('credits.reference', 'invoices.invoice_id') }}
        or {{ names_id('credits.description', 'invoices.invoice_id') }}
    )
        as names_invoice,
    if(credits.file ilike '%.pdf', 'Page ', 'Line ') || credits.line || ' of ' || credits.file
    || ' credits ' || {{ as_text('-credits.amount') }} || ', which may be for invoice ' || invoices.invoice_id as seen
from credits
inner join {{ ref('int_invoices') }} as invoices
    on
        credits.vendor = invoices.vendor and credits.currency = invoices.currency
        and credits.issue_order >= invoices.issue_order
anti join {{ ref('stg_sent_disputes') }} as disputes
    on invoices.vendor = disputes.vendor and invoices.invoice_id = disputes.invoice_id
where
    not invoices.is_replaced
    and (names_invoice or credits.reference is null and credits.issue_order <= invoices.issue_order + 2)

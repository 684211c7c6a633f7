select
    lines.line_key as credit_key,
    lines.vendor,
    lines.invoice_id,
    lines.description,
    lines.reference,
    tied.dispute_id,
    tied.tied_by,
    coalesce(tied.amount, -lines.amount) as amount,
    lines.currency,
    lines.file,
    lines.line
from {{ ref('int_invoice_lines') }} as lines
left join {{ ref('int_dispute_credits') }} as tied on lines.line_key = tied.line_key
where lines.line_type = 'credit'

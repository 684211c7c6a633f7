select
    {{ row_key('lines') }} as line_key,
    lines.batch_id,
    lines.line,
    lines.vendor,
    lines.invoice_id,
    lines.issued_on,
    lines.period_start,
    lines.period_end,
    lines.line_type,
    lines.description,
    lines.number,
    lines.amount,
    coalesce(upper(lines.currency), vendors.currency) as currency,
    lines.reference,
    -- A later file that gives an invoice's lines of one type again is a copy or a correction, not more to pay.
    lines.batch_id < max(lines.batch_id) over (
        partition by lines.vendor, lines.invoice_id, lines.line_type
    ) as is_restated
from {{ source('raw', 'invoice') }} as lines
inner join {{ ref('stg_vendors') }} as vendors on lines.vendor = vendors.vendor

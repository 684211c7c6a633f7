with lines as (
    select * from {{ ref('stg_invoice_lines') }}
    where not is_restated
)

select
    lines.vendor,
    lines.invoice_id,
    min(lines.currency) as currency,
    min(lines.issued_on) as issued_on,
    -- Rent is billed ahead and credits look back, so the usage lines say which calls an invoice is for.
    coalesce(min(lines.period_start) filter (where lines.line_type = 'usage'), min(lines.period_start)) as period_start,
    coalesce(max(lines.period_end) filter (where lines.line_type = 'usage'), max(lines.period_end)) as period_end,
    sum(if(lines.line_type = 'credit', -abs(lines.amount), lines.amount)) as invoiced_amount,
    coalesce(sum(lines.amount) filter (where lines.line_type = 'usage'), 0) as usage_amount,
    count(*) filter (where lines.line_type = 'usage') as usage_lines,
    arg_min(batches.file, (lines.line_type <> 'usage', lines.line_key)) as file,
    arg_min(lines.line, (lines.line_type <> 'usage', lines.line_key)) as line
from lines
inner join {{ ref('stg_batches') }} as batches on lines.batch_id = batches.batch_id
group by lines.vendor, lines.invoice_id

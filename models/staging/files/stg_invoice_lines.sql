-- A line with no period is checked by the terms in force for the invoice's other lines, or on its date of issue.
with lines as (
    select
        lines.* exclude (is_type_guessed) replace (
            types.line_type as line_type,
            coalesce(lines.period_start, min(lines.period_start) over invoice, lines.issued_on) as period_start,
            coalesce(lines.period_end, max(lines.period_end) over invoice, lines.issued_on) as period_end
        ),
        lines.period_start is not null as has_period,
        types.* exclude (line_key, line_type),
        batches.file,
        batches.name_series,
        batches.file_order,
        batches.country,
        batches.incomplete_reason is null as is_whole,
        (lines.batch_id, lines.position) in (select (batch_id, position) from {{ source('ledger', 'replaced_rows') }})
            as is_replaced,
        null::varchar[] as strip_prefixes
    from {{ source('raw', 'invoice') }} as lines
    inner join {{ ref('stg_batches') }} as batches on lines.batch_id = batches.batch_id
    inner join {{ ref('stg_line_types') }} as types on {{ row_key('lines') }} = types.line_key
    window invoice as (partition by lines.batch_id, lines.vendor, lines.invoice_id)
),

numbered as (
    {{ with_e164('lines', ['number']) }}
),

-- Of two files with one invoice, the newer stands. If their names do not show which that is, the later issue date
-- decides, and then the lower total, since that claims least.
versions as (
    select
        vendor,
        invoice_id,
        batch_id,
        name_series,
        arg_max(
            { 'issued_on': coalesce(max(issued_on), date '1900-01-01'), 'lowness': -sum(amount) }, file_order
        ) over (partition by vendor, invoice_id, name_series) as newest,
        (is_whole, newest, name_series, file_order) as precedence
    from lines
    where not is_replaced
    group by vendor, invoice_id, batch_id, is_whole, name_series, file_order
),

sections as (
    select
        vendor,
        invoice_id,
        line_type,
        batch_id,
        is_whole,
        sum(amount) as amount,
        min(if(has_period, period_start, date '1900-01-01')) as period_start,
        max(if(has_period, period_end, date '9999-12-31')) as period_end,
        bool_or(amount < 0) as shows_signs
    from lines
    group by all
),

ranked as (
    select sections.*, versions.name_series, versions.newest, versions.precedence
    from sections
    inner join versions
        on
            sections.vendor = versions.vendor and sections.invoice_id = versions.invoice_id
            and sections.batch_id = versions.batch_id
),

-- A later file that gives an invoice's lines of one type and period again is a copy or a correction, not more to pay.
-- One that is cut short corrects nothing.
repeated as (
    select
        earlier.vendor,
        earlier.invoice_id,
        earlier.line_type,
        earlier.batch_id,
        arg_max(later.batch_id, later.precedence) filter (
            where earlier.name_series <> later.name_series and earlier.is_whole
            and earlier.newest.issued_on = later.newest.issued_on and earlier.amount <> later.amount
            and earlier.newest.lowness <> later.newest.lowness
        ) as unordered_batch_id
    from ranked as earlier
    inner join ranked as later
        on
            earlier.vendor = later.vendor and earlier.invoice_id = later.invoice_id
            and earlier.line_type = later.line_type
            and earlier.precedence < later.precedence and {{ periods_overlap('earlier', 'later') }}
    group by all
),

-- One that gives the usage again is the whole invoice anew, so a line that it leaves out is withdrawn.
judged as (
    select
        sections.*,
        repeated.unordered_batch_id,
        repeated.batch_id is not null or bool_or(repeated.line_type is not distinct from 'usage') over (
            partition by sections.vendor, sections.invoice_id, sections.batch_id
        ) as is_restated
    from sections
    left join repeated
        on
            sections.vendor = repeated.vendor and sections.invoice_id = repeated.invoice_id
            and sections.line_type = repeated.line_type and sections.batch_id = repeated.batch_id
)

select
    {{ row_key('numbered') }} as line_key,
    numbered.batch_id,
    numbered.file,
    numbered.line,
    numbered.vendor,
    numbered.invoice_id,
    numbered.issued_on,
    numbered.period_start,
    numbered.period_end,
    numbered.has_period,
    numbered.line_type,
    numbered.is_type_guessed,
    numbered.is_untyped,
    numbered.meanings,
    numbered.naming_words,
    coalesce(numbered.description, numbered.destination) as description,
    numbered.destination,
    numbered.quantity,
    numbered.unit_price,
    coalesce('+' || numbered.number_e164, numbered.number) as number,
    numbered.number_e164,
    -- Credits are written with either sign. Beside a negative one, a positive one takes a credit back.
    if(
        numbered.line_type = 'credit' and not judged.shows_signs, -numbered.amount, numbered.amount
    )::decimal(38, 8) as amount,
    case numbered.currency
        when '€' then 'EUR'
        when '£' then 'GBP'
        when 'US$' then 'USD'
        -- Many currencies are written so, and the contract's is the likeliest.
        when '$' then if(vendors.currency in ('EUR', 'GBP'), 'USD', vendors.currency)
        else coalesce(numbered.currency, vendors.currency)
    end as currency,
    numbered.reference,
    judged.is_restated or numbered.is_replaced as is_restated,
    judged.unordered_batch_id
from numbered
inner join judged
    on
        numbered.vendor = judged.vendor and numbered.invoice_id = judged.invoice_id
        and numbered.line_type = judged.line_type and numbered.batch_id = judged.batch_id
inner join {{ ref('stg_vendors') }} as vendors on numbered.vendor = vendors.vendor

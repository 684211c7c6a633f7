{% set round_cents = 500 %}  {# Many calls seldom come to a multiple of this, #}
{% set many_calls = 50 %}  {# so such a total may be a flat price or a commitment that nobody stated. #}
{% set long_weekend_days = 4 %}  {# With more empty days in a row, files may be missing on both sides. #}

with lines as (
    select
        vendor,
        invoice_id,
        sum(amount - coalesce({{ times('quantity', 'unit_price') }}, amount)) as over_products,
        bool_or(quantity > 1 and abs({{ times('quantity', 'unit_price') }} - amount) < cent) as has_product
    from {{ ref('int_invoice_lines') }}
    where bills_calls
    group by all
),

-- If several invoices differ from their CDRs, the vendor may bill by a rule that we do not know.
differing as (
    select vendor, count(*) as invoices from {{ ref('int_invoice_usage') }}
    where shortfall is null and (excess_amount > 0 or uninvoiced_amount > 0)
    group by vendor
),

excesses as (
    select
        usage.*,
        case
            when usage.overlaps_invoice_id is not null then 'invoiced_twice'
            when usage.usage_exchange_rate is not null and usage.shortfall is null then 'exchange_rate'
            when usage.uncharged_records > 0 then 'repriced'
        end as error_subtype,
        error_subtype is null and abs(lines.over_products - usage.excess_amount) < usage.tolerance as is_arithmetic,
        usage.vendor_records >= {{ many_calls }} and usage.over_commitment is null and lines.has_product is not true
        and usage.usage_amount % ({{ round_cents }} * {{ one_cent('usage.currency') }}) = 0 as is_round,
        case
            when is_arithmetic then null
            when usage.overlaps_invoice_id is not null
                then 'Invoice ' || usage.overlaps_invoice_id || ' is for some of the same days'
            when other.first_day is not null
                then 'It equals the CDRs from ' || other.first_day || ' to ' || other.last_day
            when usage.empty_days > {{ long_weekend_days }}
                then 'Neither side has a call for ' || usage.empty_days || ' days in a row'
            when differing.invoices > 1 then differing.invoices || ' of this vendor''s invoices differ from their CDRs'
        end as why_unsure,
        'Usage is invoiced at ' || {{ as_text('usage.usage_amount') }} || coalesce(
            ' ' || usage.currency || ', converted at the contract''s '
            || {{ as_text('usage.usage_exchange_rate') }}, ''
        ) as what_is_billed,
        'The vendor''s ' || {{ counted('usage.vendor_records', 'CDR') }} || ' for it '
        || if(usage.uncharged_records > 0, 'are worth, at our prices where they give no charge, ', 'add up to ')
        || {{ as_text('usage.records_amount') }} as what_is_due
    from {{ ref('int_invoice_usage') }} as usage
    left join {{ ref('int_other_periods') }} as other
        on usage.vendor = other.vendor and usage.invoice_id = other.invoice_id
    left join differing on usage.vendor = differing.vendor
    left join lines on usage.vendor = lines.vendor and usage.invoice_id = lines.invoice_id
    where usage.excess_amount > 0
)

select
    vendor,
    invoice_id,
    'usage' as line_type,
    case
        when is_arithmetic then 'wrong_arithmetic'
        -- A converted line does not show whether the rate or the total is at fault.
        when error_subtype = 'exchange_rate' then 'wrong_currency'
        else 'invoice_exceeds_cdrs'
    end as error_type,
    error_subtype,
    excess_amount as amount,
    currency,
    true as is_over_records,
    why_unsure is not null as rests_on_logs,
    uncharged_records > 0 or is_round as rests_on_prices,
    overlaps_invoice_id as first_invoice_id,
    period_end as rests_until,
    concat_ws(
        '. ',
        why_unsure,
        if(is_round, 'The amount is round, as a flat price is, or a commitment that the settings do not state', null)
    ) as caveat,
    {{ joined_sentences('what_is_billed', 'what_is_due') }} as evidence,
    concat_ws(
        ' ',
        what_is_billed || '.',
        'Invoice ' || overlaps_invoice_id || ' already covers some or all of its days.',
        what_is_due || '.',
        if(is_arithmetic, 'Its own quantities and prices agree with the CDRs.', null),
        if(moved_amount > 0, 'Earlier invoices left ' || {{ as_text('moved_amount') }} || ' unbilled.', null),
        if(fees_amount > 0, 'The CDRs list fees of ' || {{ as_text('fees_amount') }} || '.', null),
        if(own_calls_amount > 0, 'Our calls with no CDR cost ' || {{ as_text('own_calls_amount') }} || '.', null),
        if(top_up_amount > 0, 'The commitment adds ' || {{ as_text('top_up_amount') }} || '.', null)
    ) as explanation,
    file,
    line,
    invoice_id as subject
from excesses

union all by name

select
    padding.vendor,
    padding.invoice_id,
    'usage' as line_type,
    'duration_overbilled' as error_type,
    'within_tolerance' as error_subtype,
    padding.amount,
    invoices.currency,
    'Calls are billed ' || printf('%.1f', padding.mean_s) || ' s too long on average, each within the tolerance.'
        as evidence,
    evidence || ' That adds to the charge of ' || {{ counted('padding.calls', 'call') }} || '.' as explanation,
    invoices.file,
    invoices.line,
    padding.invoice_id || ' within tolerance' as subject
from {{ ref('int_tolerated_padding') }} as padding
inner join {{ ref('int_invoices') }} as invoices
    on padding.vendor = invoices.vendor and padding.invoice_id = invoices.invoice_id

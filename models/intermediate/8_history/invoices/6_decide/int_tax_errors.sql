with taxes as (
    select * from {{ ref('int_tax_bases') }}
),

overcharges as (
    select vendor, invoice_id, null as line_key, currency, claim_status, amount from {{ ref('int_daily_errors') }}
    union all
    select vendor, invoice_id, line_key, currency, claim_status, amount from {{ ref('int_invoice_errors') }}
    where line_type is not null
),

taxed_lines as (
    select vendor, invoice_id, tax_name, currency, unnest(taxed_keys) as line_key from taxes
    -- Nothing says how much of a line's overcharge is on calls outside the base.
    where outside_amount = 0
    union all
    select vendor, invoice_id, tax_name, currency, null as line_key from taxes
    where is_on_calls
),

bases as (
    select
        taxed.vendor,
        taxed.invoice_id,
        taxed.tax_name,
        sum(overcharges.amount) filter (where overcharges.claim_status = 'claimable') as claimable_amount,
        sum(overcharges.amount) filter (where overcharges.claim_status <> 'dismissed') as open_amount,
        sum(overcharges.amount) as overcharged_amount
    from overcharges
    inner join taxed_lines as taxed
        on
            overcharges.vendor = taxed.vendor and overcharges.invoice_id = taxed.invoice_id
            and overcharges.currency = taxed.currency and overcharges.line_key is not distinct from taxed.line_key
    group by all
),

-- The tax is corrected step by step, each from where the last left it, so that no money is counted twice.
corrected as (
    select
        taxes.*,
        greatest(bases.claimable_amount - overcharged_outside, 0) as claimable_base,
        greatest(bases.open_amount - overcharged_outside, 0) as open_base,
        greatest(bases.overcharged_amount - overcharged_outside, 0) as overcharged_base,
        if(tax_amount - tax_on_base >= tolerance, {{ in_cents('tax_on_base') }}, tax_amount) as at_right_rate,
        -- A vendor that charged too little tax has that much less to give back.
        greatest({{ in_cents('tax_on_base') }} - at_right_rate, 0) as undertaxed,
        least({{ in_cents(percent_of('claimable_base', 'tax_percent')) }} - undertaxed, at_right_rate)
            as on_claims,
        least({{ in_cents(percent_of('open_base', 'tax_percent')) }} - undertaxed, at_right_rate) as on_open_claims,
        least({{ in_cents(percent_of('overcharged_base', 'tax_percent')) }} - undertaxed, at_right_rate)
            as on_all_claims,
        printf('%g', tax_percent) || '%' as rate
    from taxes
    left join bases
        on taxes.vendor = bases.vendor and taxes.invoice_id = bases.invoice_id and taxes.tax_name = bases.tax_name
),

errors as (
    select
        *,
        unnest(['rate_or_base', 'on_overcharges', 'on_held_claims', 'on_dismissed_claims']) as error_subtype,
        unnest([
            tax_amount - at_right_rate, on_claims, on_open_claims - greatest(on_claims, 0),
            on_all_claims - greatest(on_open_claims, 0)
        ]) as amount,
        unnest([
            'Tax is invoiced at ' || {{ as_text('tax_amount') }} || '. The contract''s ' || rate || ' of the '
            || {{ as_text('base_amount') }} || ' invoiced for ' || array_to_string(tax_base, ', ')
            || if(len(jurisdictions) > 0, ' (' || array_to_string(jurisdictions, ', ') || ')', '') || ' is '
            || {{ as_text('at_right_rate') }} || '.',
            'Tax at ' || rate || ' on the ' || {{ as_text('claimable_base') }} || ' overcharged on this invoice.',
            'Tax at ' || rate || ' on ' || {{ as_text('open_base - claimable_base') }} || ' of held claims.',
            'Tax at ' || rate || ' on ' || {{ as_text('overcharged_base - open_base') }} || ' of dismissed claims.'
        ]) as explanation
    from corrected
)

select
    vendor,
    invoice_id,
    null::bigint as line_key,
    tax_name,
    'tax' as line_type,
    'wrong_tax' as error_type,
    error_subtype,
    amount,
    currency,
    if(error_subtype in ('rate_or_base', 'on_overcharges'), 'contradiction', null) as proof,
    replace(explanation, '. The', ', but the') as evidence,
    case
        when proof is null then ('tax_' || error_subtype, null, 'It is tax on claims that are not claimable')
        when may_lack_lines then ('line_unclear', null, 'Some of its lines could not be read or converted')
        when error_subtype <> 'rate_or_base' then null
        -- The stated tax is the line that is nearest to it, and the other lines may be due as well.
        when tax_names > 1
            then (
                'price_unknown',
                tax_amount - list_min(
                    list_transform(tax_lines, lambda tax: { 'miss': abs(tax - tax_on_base), 'amount': tax })
                ).amount,
                'It has ' || tax_names || ' taxes, and the settings state one'
            )
        when guessed_tax_amount > 0
            then ('line_unclear', guessed_tax_amount, 'A line is tax only by our guess from its words')
        when guessed_base_amount > 0
            then (
                'line_unclear', {{ percent_of('guessed_base_amount', 'tax_percent') }} + tolerance,
                'It does not state the type of each line, so we guessed which lines are taxed'
            )
    end::struct(doubt_type varchar, doubted_amount decimal(38, 8), seen varchar) as doubt,
    explanation,
    file,
    line,
    concat_ws(' ', invoice_id, error_subtype, nullif(tax_name, '')) as subject
from errors
where amount > 0

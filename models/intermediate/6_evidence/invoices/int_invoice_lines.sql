with lines as (
    select lines.*, vendors.currency as contract_currency
    from {{ ref('int_standing_lines') }} as lines
    inner join {{ ref('stg_vendors') }} as vendors on lines.vendor = vendors.vendor
    anti join {{ ref('int_non_charges') }} as non_charges on lines.line_key = non_charges.line_key
),

-- What one unit of the contract's currency may be invoiced as.
exchange_rates as (
    select lines.line_key, max(terms.exchange_rates[lines.currency]) as exchange_rate
    from lines
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('lines') }}
    where lines.currency <> lines.contract_currency
    group by lines.line_key
),

-- Messages, look-ups and commitments are usage that is in no CDR. A line with no period may bill any calls.
described as (
    select
        lines.*,
        exchange_rates.exchange_rate,
        coalesce(exchange_rates.exchange_rate, 1)::decimal(38, 8) * 100000000 as rate_units,
        'other_service' in lines.meanings and not regexp_matches(
            lower(lines.description), '\b(voice|calls) (and|&|\+|/)|(and|&|\+|/) ?(voice|calls)\b'
        ) as is_other_service,
        lines.price_name is null or coalesce(
            lines.per in ('call', 'minute', 'inbound_call', 'inbound_minute'), 'calls' in lines.meanings
        ) as has_no_other_unit,
        lines.line_type = 'usage' and lines.tax_name is null and lines.has_period
        and not is_other_service and has_no_other_unit as may_bill_calls
    from lines
    left join exchange_rates on lines.line_key = exchange_rates.line_key
),

records as (
    select
        lines.line_key,
        sum(coalesce(totals.billed_amount, totals.expected_amount)) as amount,
        bool_or(totals.direction = 'inbound') as lists_inbound
    from described as lines
    inner join {{ ref('int_daily_totals') }} as totals
        on lines.vendor = totals.vendor and totals.vendor_date between lines.period_start and lines.period_end
    where lines.may_bill_calls and lines.price_name is not null and totals.vendor_records > 0
    group by lines.line_key
),

-- A line in the price list may be for the calls themselves, or be a fee on top of them. It is for the calls if the
-- CDRs cover at least half of it after the other lines.
sorted as (
    select
        lines.*,
        sum(if(lines.may_bill_calls, lines.amount, 0)) over largest_first - lines.amount as amount_before,
        lines.may_bill_calls and (
            records.line_key is null
            or (amount_before = 0 or amount_before + lines.amount * 0.5 < records.amount)
            and (records.lists_inbound or lines.per is null or lines.per not like 'inbound%')
        ) as bills_calls
    from described as lines
    left join records on lines.line_key = records.line_key
    window largest_first as (
        partition by lines.vendor, lines.invoice_id
        order by lines.price_name is not null, lines.amount desc, lines.line_key asc
    )
)

select
    line_key,
    batch_id,
    file,
    line,
    vendor,
    invoice_id,
    issued_on,
    period_start,
    period_end,
    has_period,
    line_type,
    is_type_guessed,
    bills_calls,
    tax_name,
    price_name,
    coalesce(per = 'shortfall', false) as is_shortfall,
    naming_words,
    meanings,
    description,
    destination,
    number,
    number_e164,
    reference,
    currency as stated_currency,
    amount as stated_amount,
    exchange_rate,
    contract_currency,
    if(exchange_rate is null, currency, contract_currency) as currency,
    if(exchange_rate is null, amount, {{ share_of('amount', '100000000', 'rate_units') }}) as amount,
    quantity,
    if(exchange_rate is null, unit_price, {{ share_of('unit_price', '100000000', 'rate_units') }})::decimal(22, 10)
        as unit_price,
    -- One in the last place that the price shows.
    {{ share_of(rate_of(last_place_units(decimals_shown('sorted.unit_price'))), '100000000', 'rate_units') }}
        as price_step,
    -- Each line may be rounded to a cent of the currency that it is written in.
    {{ share_of(one_cent('sorted.currency'), '100000000', 'rate_units') }} as cent
from sorted

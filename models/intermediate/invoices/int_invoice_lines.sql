with lines as (
    select
        lines.*,
        vendors.currency as contract_currency
    from {{ ref('stg_invoice_lines') }} as lines
    inner join {{ ref('stg_vendors') }} as vendors on lines.vendor = vendors.vendor
    where not lines.is_restated
),

-- What one unit of the contract's currency may be invoiced as.
exchange_rates as (
    select
        lines.line_key,
        max(terms.exchange_rates[lines.currency]) as exchange_rate
    from lines
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('lines') }}
    where lines.currency <> lines.contract_currency
    group by lines.line_key
),

converted as (
    select
        lines.*,
        exchange_rates.exchange_rate,
        coalesce(exchange_rates.exchange_rate, 1)::decimal(38, 8) * 100000000 as rate_units
    from lines
    left join exchange_rates on lines.line_key = exchange_rates.line_key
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
    line_type,
    description,
    number,
    number_e164,
    reference,
    currency as stated_currency,
    amount as stated_amount,
    exchange_rate,
    contract_currency,
    if(exchange_rate is null, currency, contract_currency) as currency,
    if(exchange_rate is null, amount, {{ share_of('amount', '100000000', 'rate_units') }}) as amount,
    -- Each line may be rounded to a coin of the currency that it is written in.
    {{ share_of(smallest_coin('converted.currency'), '100000000', 'rate_units') }} as coin
from converted

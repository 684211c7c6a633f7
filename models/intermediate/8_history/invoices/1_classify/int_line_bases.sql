with rentals as (
    select unnest(line_keys) as line_key, rental_key, holding, monthly_rent, held_since, repeated_keys
    from {{ ref('int_rentals') }}
),

lines as (
    select
        lines.*,
        invoices.issue_order,
        invoices.count_tolerance_percent,
        invoices.tolerance_ms,
        invoices.call_decimals,
        invoices.listed_fee_prices,
        lines.bills_calls and not invoices.has_no_records as bills_records,
        prices.* exclude (line_key, tax_name, price_name),
        rentals.* exclude (line_key),
        lines.line_type = 'rental' and prices.price is null and lines.has_period
        and not list_has_any(lines.meanings, ['other_service', 'other_rent']) as may_be_rent,
        lines.naming_words = [] or list_has_any(lines.meanings, ['numbers', 'rent']) as says_rent,
        -- A number may have other rents beside its own.
        row_number() over (
            partition by rentals.rental_key
            order by not (may_be_rent and lines.amount > 0), not says_rent, lines.amount, lines.line_key
        ) = 1 as is_main_rent
    from {{ ref('int_invoice_lines') }} as lines
    inner join {{ ref('int_invoices') }} as invoices
        on lines.vendor = invoices.vendor and lines.invoice_id = invoices.invoice_id
    left join {{ ref('int_line_prices') }} as prices on lines.line_key = prices.line_key
    left join rentals on lines.line_key = rentals.line_key
    where not invoices.is_replaced and lines.currency = lines.contract_currency
)

select
    line_key,
    vendor,
    invoice_id,
    issue_order,
    period_start,
    period_end,
    has_period,
    {{ months_in('lines') }} as months,
    case
        when holding not in ('held', 'unchecked') or line_key in repeated_keys then 'holding'
        when tax_name is not null then 'tax'
        when price is not null then 'price_list'
        when bills_records then 'records'
        when bills_calls then 'deck'
        when may_be_rent and monthly_rent is not null and (is_main_rent or amount < 0) then 'rent'
        when may_be_rent and number is null and 'numbers' in meanings then 'inventory'
    end as basis,
    bills_calls,
    bills_records,
    if(
        coalesce(per like 'inbound%', 'inbound_calls' in meanings and 'outbound_calls' not in meanings),
        'inbound', 'outbound'
    ) as direction,
    -- What the invoice says.
    line_type,
    is_type_guessed,
    description,
    destination,
    meanings,
    naming_words,
    says_rent,
    number,
    quantity,
    unit_price,
    price_step,
    amount,
    currency,
    cent,
    exchange_rate is not null as is_converted,
    -- What the contract says.
    price_name,
    coalesce(price, if(basis = 'rent', monthly_rent, null))::decimal(22, 10) as price,
    coalesce(tiers, []) as tiers,
    case
        when basis = 'deck' then 'minute'
        when basis = 'inventory' then 'number'
        -- The CDRs give the quantity of calls, and the inventory that of one number's rent.
        when rental_key is null and not bills_records and has_period then lines.per
    end as per,
    fee_on,
    marks,
    allowed_percent,
    short_seconds,
    has_rival_price,
    has_rival_count,
    count_tolerance_percent,
    tolerance_ms,
    call_decimals,
    listed_fee_prices,
    rental_key,
    held_since,
    file,
    line
from lines

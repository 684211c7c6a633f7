with fillers as (
    select list(words) as words from {{ ref('line_words') }}
    where meaning = 'filler'
),

lines as (
    select
        lines.*,
        prices.tax_name,
        prices.price_name,
        prices.per,
        vendors.currency as contract_currency,
        {{ naming_words('coalesce(lines.destination, lines.description)', 'fillers.words') }} as naming_words
    from {{ ref('stg_invoice_lines') }} as lines
    inner join {{ ref('stg_vendors') }} as vendors on lines.vendor = vendors.vendor
    cross join fillers
    left join {{ ref('int_line_prices') }} as prices on lines.line_key = prices.line_key
    where not lines.is_restated
),

meanings as (
    select lines.line_key, list_sort(list(distinct words.meaning)) as meanings
    from (select line_key, unnest(regexp_extract_all(lower(description), '[\pL\pN-]+')) as word from lines) as lines
    inner join {{ ref('line_words') }} as words on lines.word = words.words
    group by lines.line_key
),

-- A line with no type is usage if all that it names are calls or places in the deck.
deck_words as (
    select vendor, list_distinct(flatten(list({{ naming_words('destination', '[]::varchar[]') }}))) as words
    from (
        select distinct vendor, destination from {{ ref('int_destination_rates') }}
        where vendor in (
            select vendor from lines
            where is_untyped
        )
    ) as destinations
    group by vendor
),

worded as (
    select
        lines.* replace (
            if(
                lines.is_untyped and lines.line_type = 'surcharge' and lines.tax_name is null
                and (lines.naming_words <> [] or list_contains(meanings.meanings, 'calls'))
                and list_has_all(
                    coalesce(deck_words.words, []) || ['interstate', 'intrastate', 'indeterminate', 'mobile'],
                    lines.naming_words
                ),
                'usage', lines.line_type
            ) as line_type
        ),
        coalesce(meanings.meanings, []) as meanings,
        list_contains(coalesce(meanings.meanings, []), 'total') as says_total,
        coalesce(sum(lines.amount) filter (where not says_total) over so_far, 0) as amount_so_far
    from lines
    left join meanings on lines.line_key = meanings.line_key
    left join deck_words on lines.vendor = deck_words.vendor
    window so_far as (partition by lines.vendor, lines.invoice_id order by lines.line_key)
),

-- A subtotal says so and is the sum of the lines just before or after it. Or it is the sum of all the other usage.
subtotals as (
    select totals.line_key
    from (
        select *, unnest([amount_so_far - amount, amount_so_far + amount]) as other_end from worded
        where says_total and amount <> 0
    ) as totals
    where
        totals.other_end = 0
        or (totals.vendor, totals.invoice_id, totals.other_end) in (
            select (vendor, invoice_id, amount_so_far) from worded
        )

    union

    select line_key
    from worded
    where line_type = 'usage' and not says_total
    window usage as (partition by vendor, invoice_id, period_start, period_end)
    -- Two round amounts can add up to a third by chance, and a line with a unit price is a charge of its own.
    qualify
        amount > 0 and unit_price is null and amount * 2 = sum(amount) over usage
        and count(if(amount <> 0, 1, null)) over usage >= if(amount % 0.5 = 0, 4, 3)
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
        coalesce(exchange_rates.exchange_rate, 1)::decimal(38, 8) * 100000000 as rate_units,
        -- Messages, look-ups and commitments are usage that is in no call record.
        lines.line_type = 'usage' and lines.tax_name is null
        and not (
            list_contains(lines.meanings, 'other_service')
            and not regexp_matches(
                lower(lines.description), '\b(voice|calls) (and|&|\+|/)|(and|&|\+|/) ?(voice|calls)\b'
            )
        )
        and (
            lines.price_name is null
            or coalesce(
                lines.per in ('call', 'minute', 'inbound_call', 'inbound_minute'),
                list_contains(lines.meanings, 'calls')
            )
        ) as may_bill_calls
    from worded as lines
    left join exchange_rates on lines.line_key = exchange_rates.line_key
    where lines.line_key not in (select line_key from subtotals)
),

records as (
    select
        lines.line_key,
        sum(coalesce(totals.billed_amount, totals.expected_amount)) as amount,
        bool_or(totals.direction = 'inbound') as lists_inbound
    from converted as lines
    inner join {{ ref('int_daily_totals') }} as totals
        on lines.vendor = totals.vendor and totals.vendor_date between lines.period_start and lines.period_end
    where lines.may_bill_calls and lines.price_name is not null and totals.vendor_records > 0
    group by lines.line_key
),

-- A line in the price list may be for the calls themselves, or be a fee on top of them. It is for the calls if the
-- records have room for it after the other lines.
sorted as (
    select
        lines.*,
        sum(if(lines.may_bill_calls, lines.amount, 0)) over largest_first - lines.amount as amount_before,
        lines.may_bill_calls and (
            records.line_key is null
            or (amount_before = 0 or amount_before + lines.amount * 0.5 < records.amount)
            and (records.lists_inbound or lines.per is null or lines.per not like 'inbound%')
        ) as bills_calls
    from converted as lines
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
    line_type,
    is_type_guessed,
    bills_calls,
    tax_name,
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
    -- Each line may be rounded to a coin of the currency that it is written in.
    {{ share_of(smallest_coin('sorted.currency'), '100000000', 'rate_units') }} as coin
from sorted

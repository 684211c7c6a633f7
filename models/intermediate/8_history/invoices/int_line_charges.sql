-- Lines for one thing and period are one charge, however many invoices they are on. So nothing is counted twice.
with fillers as (
    select list(words) as words from {{ ref('line_words') }}
    where meaning = 'filler'
),

rentals as (
    select unnest(line_keys) as line_key, rental_key, holding, monthly_rent, held_since, repeated_keys
    from {{ ref('int_rentals') }}
),

terms as (
    select
        invoices.vendor,
        invoices.invoice_id,
        max(terms.count_tolerance_percent) as tolerance_percent,
        list_distinct(flatten(list(list_filter(terms.prices, lambda item: item.in_records = 'fees')))) as listed_prices
    from {{ ref('int_invoices') }} as invoices
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('invoices') }}
    group by all
),

lines as (
    select
        lines.*,
        invoices.issue_order,
        invoices.has_no_records,
        terms.tolerance_percent,
        terms.listed_prices,
        prices.* exclude (line_key, tax_name),
        rentals.* exclude (line_key, repeated_keys),
        rentals.holding not in ('held', 'unchecked') or list_contains(rentals.repeated_keys, lines.line_key)
            as is_not_due,
        lines.line_type = 'rental' and prices.price is null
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
    inner join terms on lines.vendor = terms.vendor and lines.invoice_id = terms.invoice_id
    left join {{ ref('int_line_prices') }} as prices on lines.line_key = prices.line_key
    left join rentals on lines.line_key = rentals.line_key
    where not invoices.is_replaced and lines.currency = lines.contract_currency
),

-- Where each line's price comes from. int_rent_errors, int_tax_errors and int_usage_errors judge the first three.
based as (
    select
        *,
        case
            when is_not_due then 'holding'
            when tax_name is not null then 'tax'
            when bills_calls and not has_no_records and price is null then 'records'
            when price is not null then 'price_list'
            when bills_calls then 'deck'
            when may_be_rent and monthly_rent is not null and (is_main_rent or amount < 0) then 'rent'
            when may_be_rent and number is null and list_contains(meanings, 'numbers') then 'inventory'
        end as basis,
        if(
            coalesce(
                per like 'inbound%',
                list_contains(meanings, 'inbound_calls') and not list_contains(meanings, 'outbound_calls')
            ),
            'inbound', 'outbound'
        ) as direction
    from lines
),

-- A class of calls is a direction, a destination of the deck and a jurisdiction.
deck_rates as (
    select * from {{ ref('int_destination_rates') }}
    where vendor in (
        select vendor from based
        where basis = 'deck'
    )
),

classes as (
    select
        known.*,
        {{ class_key() }} as class_key,
        {{ naming_words('destination', 'fillers.words') }} || [jurisdiction] as words
    from (
        select vendor, direction, destination, jurisdiction from deck_rates
        union
        select vendor, direction, destination, jurisdiction from {{ ref('int_hourly_traffic') }}
        where destination is not null and vendor in (
            select vendor from based
            where basis = 'deck'
        )
    ) as known
    cross join fillers
),

names as (
    select distinct vendor, direction, naming_words from based
    where basis = 'deck'
),

-- A line may be for any class whose name has all its words, so United Kingdom may cover United Kingdom Mobile.
named_classes as (
    select names.*, classes.class_key
    from names
    inner join classes on names.vendor = classes.vendor and names.direction = classes.direction
    where names.naming_words <> [] and list_has_all(classes.words, names.naming_words)
),

named as (
    select
        based.*,
        if(known.vendor is null, [], based.naming_words) as known_words,
        based.basis = 'deck' and known.vendor is null
        and not list_has_all(['toll', 'free', 'tollfree'], based.naming_words)
            as is_unknown_name
    from based
    left join (select distinct vendor, direction, naming_words from named_classes) as known
        on based.vendor = known.vendor and based.direction = known.direction and based.naming_words = known.naming_words
),

-- Beside lines that are plainly for calls, one that names neither calls nor a destination is for something else.
sifted as (
    select
        * replace (
            if(
                is_unknown_name and destination is null and not list_has_any(meanings, ['calls', 'inbound_calls'])
                and bool_or(basis = 'deck' and not is_unknown_name) over (partition by vendor, invoice_id),
                null, basis
            ) as basis
        )
    from named
),

-- The lines for calls that name no destination of ours are one charge, for all the other calls.
keyed as (
    select
        *,
        case basis
            when 'price_list'
                then hash(
                    vendor, period_start, period_end, price_name, bills_calls and not has_no_records, rental_key is null
                )
            when 'deck' then hash(vendor, period_start, period_end, direction, known_words)
            when 'inventory' then hash(vendor, period_start, period_end)
            when 'rent' then hash(rental_key)
            else hash(line_key)
        end as charge_key
    from sifted
),

call_charges as (
    select
        charge_key, vendor, period_start, period_end, direction, known_words,
        bool_and(list_contains(meanings, 'outbound_calls')) as says_outbound
    from keyed
    where basis = 'deck'
    group by all
),

fits as (
    select charges.*, classes.class_key, len(charges.known_words) as closeness
    from call_charges as charges
    inner join named_classes as classes
        on
            charges.vendor = classes.vendor and charges.direction = classes.direction
            and charges.known_words = classes.naming_words

    union all

    -- A plain line for calls may include the inbound ones, if the deck charges for them.
    select charges.*, classes.class_key, if(charges.direction = classes.direction, 0, -1) as closeness
    from call_charges as charges
    inner join classes on charges.vendor = classes.vendor
    where
        charges.known_words = []
        and (
            charges.direction = classes.direction
            or classes.direction = 'inbound' and not charges.says_outbound
            and classes.class_key not in (
                select {{ class_key() }} from deck_rates
                where rate_units = 0
            )
        )
),

closest_fits as (
    select fits.*
    from fits
    anti join fits as closer
        on
            fits.class_key = closer.class_key and {{ periods_overlap('fits', 'closer') }}
            and (
                closer.closeness > fits.closeness
                or closer.closeness = fits.closeness and closer.known_words < fits.known_words
            )
),

covered as (
    select
        fits.charge_key,
        list_sort(list(distinct fits.class_key)) as class_keys,
        -- With a fee on each call, a rate alone does not limit the price of a minute.
        if(bool_or(rates.has_fees), null, {{ rate_of('max(rates.rate_units)') }}) as dearest_in_deck,
        min(rates.deck_doubt_type) as deck_doubt_type
    from closest_fits as fits
    left join (select *, {{ class_key() }} as class_key from deck_rates) as rates
        on
            fits.class_key = rates.class_key
            and rates.effective_from < fits.period_end + 2 and rates.effective_to > fits.period_start
    group by fits.charge_key
),

charges as (
    select
        keyed.* replace (
            coalesce(keyed.price, if(keyed.basis = 'rent', keyed.monthly_rent, null)) as price,
            coalesce(keyed.tiers, []) as tiers,
            case
                when keyed.basis = 'deck' then 'minute'
                when keyed.basis = 'inventory' then 'number'
                -- The vendor's records, or the inventory, vouch for the quantity of these.
                when keyed.rental_key is null and not (keyed.bills_calls and not keyed.has_no_records) then keyed.per
            end as per
        ),
        covered.class_keys,
        covered.dearest_in_deck,
        covered.deck_doubt_type
    from keyed
    left join covered on keyed.charge_key = covered.charge_key
),

largest_call_lines as (
    select arg_max(line_key, (amount, line_key)) as line_key
    from charges
    where bills_calls
    group by vendor, invoice_id
),

-- The fees that records list are billed inside the usage, and are checked as one more line.
listed_fees as (
    select
        charges.* exclude (
            quantity, unit_price, price_name, per, price, tiers, fee_on, marks, allowed_percent, short_seconds
        ) replace (
            'listed_fees' as basis,
            hash(charges.line_key, 'listed_fees') as charge_key,
            usage.fees_amount as amount
        ),
        unnest(charges.listed_prices, max_depth := 2) -- noqa: AL03
    from charges
    inner join {{ ref('int_invoice_usage') }} as usage
        on charges.vendor = usage.vendor and charges.invoice_id = usage.invoice_id
    where
        usage.fees_amount > 0
        and charges.line_key in (select line_key from largest_call_lines)
),

both_kinds as (
    select * from charges
    union all by name
    select * from listed_fees
)

select
    line_key,
    charge_key,
    rental_key,
    basis,
    vendor,
    invoice_id,
    issue_order,
    period_start,
    period_end,
    {{ months_in('both_kinds') }} as months,
    line_type,
    description,
    destination,
    meanings,
    naming_words,
    number,
    quantity,
    unit_price,
    price_step,
    amount,
    currency,
    coin,
    exchange_rate is not null as is_converted,
    bills_calls and not has_no_records and basis <> 'listed_fees' as bills_records,
    price_name,
    per,
    if(basis = 'listed_fees', if(per like 'inbound%', 'inbound', 'outbound'), direction) as direction,
    price::decimal(22, 10) as price,
    tiers,
    fee_on,
    marks,
    allowed_percent,
    short_seconds,
    tolerance_percent,
    has_rival_price,
    has_rival_count,
    says_rent,
    held_since,
    class_keys,
    hash(basis, price_name, direction, known_words) as subject_key,
    dearest_in_deck,
    deck_doubt_type,
    is_unknown_name and basis is not null as is_unknown_name,
    file,
    line
from both_kinds

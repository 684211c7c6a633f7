{% set most_lines_share = 0.6 %}  {# If this many lines do not multiply out, we more likely misread a column. #}
{% set several_lines = 3 %}
{% set round_cents = 500 %}
{% set per_thousand_price_ratio = 500 %}
{% set other_unit_share = 0.02 %}  {# Minutes times a rate is this near the amount, unless they are not minutes. #}
{% set days_ahead = 31 %}  {# A number's first rent may include the days from the month before. #}

with lines as (
    select
        *,
        '"' || coalesce(description, line_type) || '"' as name,
        amount - over_product as product,
        arithmetic_error + price_error as price_excess,
        {{ wording_of("coalesce(description, '')") }} as wording,
        list(distinct wording) filter (where price_excess = 0) over (partition by charge_key) as right_wordings,
        count(if(arithmetic_error > 0, 1, null)) over invoice as lines_off,
        count(over_product) over invoice as lines_with_factors
    from {{ ref('int_line_checks') }}
    window invoice as (partition by vendor, invoice_id)
),

claims as (
    select
        claims.claim_key, claims.cause, claims.cause <> 'wrong_quantity' as is_on_price, decks.seen as unread_deck,
        lines.*
    from {{ ref('int_invoice_claims') }} as claims
    inner join lines on claims.line_key = lines.line_key and claims.charge_key = lines.charge_key
    left join {{ ref('int_unread_decks') }} as decks
        on claims.vendor = decks.vendor and claims.invoice_id = decks.invoice_id
),

listed as (
    select
        claim_key,
        -- Each is a fact which shows that the line may not be what we took it for. The question names the first.
        case
            -- What it is for.
            when is_type_guessed and basis in ('deck', 'rent', 'inventory')
                then 'The type of ' || name || ' is our guess from its words'
            when is_unknown_name then name || ' names no destination of the deck'
            when basis = 'rent' and (not says_rent or price = 0) or basis = 'inventory' and 'inbound_calls' in meanings
                then name || ' does not say that it is the rent in our inventory'
            when
                cause = 'wrong_unit_price' and basis = 'price_list' and tiers = [] and rental_key is null
                and len(right_wordings) > 0 and wording not in right_wordings
                then name || ' fits the pattern ' || price_name || ', and so does another line that has the right price'
            -- What time it covers.
            when
                list_has_any(meanings, ['part_charge', 'several_months']) and (basis = 'deck') is not true
                and (per = 'shortfall') is not true
                and (lower(description) is distinct from lower(trim(price_name, '*')))
                then name || ' says that it is not for one plain month or unit'
            when not is_on_price then null
            when cause = 'wrong_unit_price' and not has_period then name || ' is for a period that is not stated'
            when months > 1 and per is null and rental_key is null and amount <= priced_amount * months + cent
                then name || ' is for ' || months || ' months'
            when
                held_since between period_start - {{ days_ahead }} and period_end and held_since <> period_start
                and price_excess <= contract_price
                then name || ' is the first rent for ' || number || ', which we took on ' || held_since
            -- What its figures are.
            when
                cause = 'wrong_arithmetic'
                and lines_off >= greatest({{ several_lines }}, {{ most_lines_share }} * lines_with_factors)
                then lines_off || ' of its ' || lines_with_factors || ' lines do not multiply out'
            when
                cause = 'wrong_arithmetic' and amount >= 2 * product and amount % ({{ round_cents }} * cent) = 0
                and product % (100 * cent) <> 0
                then name || ' is a round amount, as a minimum charge is'
            when
                cause = 'wrong_arithmetic' and usual_price is null
                and over_product < {{ times('quantity', 'price_step') }}
                then name || ' multiplies out if its price is shown rounded'
            when cause = 'wrong_arithmetic' and usual_price is null and abs(amount - 1000 * product) < amount * 0.01
                then name || ' multiplies out if its quantity is in thousands'
            when
                not is_by_charge and (unit_price > contract_price) is not true
                and list_bool_or(list_transform([0.01, 0.001, 0.0001], lambda place: abs(
                    amount - {{ times('units', 'contract_price + (place - contract_price % place) % place') }}
                ) < cent))
                then name || ' is right if the price of each unit is rounded up'
            when basis = 'price_list' and priced_amount > 0 and amount >= {{ per_thousand_price_ratio }} * priced_amount
                then name || ' is about right if its quantity is in thousands'
            when basis = 'price_list' and quantity is null and unit_price is null and units > 1
                then name || ' states no quantity'
            when basis = 'deck' and counted_amount is null and abs(over_product) >= amount * {{ other_unit_share }}
                then 'The quantity of ' || name || ' does not fit its price for a minute'
        end as unclear_line,
        case
            -- With no quantity on the line, an amount that is too high may be too high for its price.
            when not is_on_price and charge_units is not null then null
            when has_many_prices and unpriced_quantity > 0 then 'We have no price for some of what ' || name || ' bills'
            when basis = 'deck' and lowest_price = 0 then 'The deck gives a rate of 0 for ' || name
            when is_deck_unclear then 'The deck gives no date, or more than one rate, for ' || name
            when basis = 'deck' and unread_deck is not null then unread_deck
            when
                last_place is null and per like '%minute' and (unit_price > usual_price) is not true
                and price_excess + quantity_error <= calls * cent
                then 'The settings do not state the vendor''s decimals and rounding'
        end as unknown_price,
        [('line_unclear', null, unclear_line), ('price_unknown', null, unknown_price)] as doubts
    from claims
)

{{ listed_doubts('listed') }}

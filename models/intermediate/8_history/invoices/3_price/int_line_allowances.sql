with lines as (
    select
        *,
        sum(amount) over charge as charge_amount,
        sum(cent) over charge as charge_cents,
        arg_min(invoice_id, issue_order) over charge as first_invoice_id,
        if(bool_or(units is null) over charge, null, sum(units) over charge) as charge_units,
        charge_units between least_quantity and tolerated_quantity as is_as_counted,
        -- An invoice need not show the units that are free.
        if(price = 0 and tiers <> [], tiers[1].above * months, 0) as free_units,
        -- A flat price is checked line by line. Tiers, and calls at several rates, are checked for the whole charge.
        has_many_prices or tiers <> [] as is_by_charge,
        lowest_price <> highest_price or abs(counted_amount - {{ times('counted_quantity', 'lowest_price') }}) >= cent
            as has_mixed_rates
    from {{ ref('int_line_quantities') }}
    window charge as (partition by charge_key)
)

select
    *,
    -- What the stated quantity costs by the contract.
    case
        -- The amount is what our count gives, so the quantity must be in another unit.
        when
            not is_as_counted
            and abs(charge_amount - counted_amount) < tolerated_amount - counted_amount + charge_cents
            then null
        when not is_by_charge then {{ times('units', 'contract_price') }}
        when charge_units is null then null
        when not has_many_prices
            then greatest(
                {{ cost_of('(charge_units + free_units)') }} * if(per = 'number', months, 1),
                least(charge_amount, coalesce(counted_amount, 0))
            )
        when counted_amount is null then {{ times('charge_units', 'highest_deck_rate') }}
        when charge_units >= counted_quantity
            then counted_amount + {{ times('charge_units - counted_quantity', 'price_of_one_more') }}
        when is_as_counted
            then counted_amount - {{ times('counted_quantity - charge_units', 'coalesce(lowest_price, 0)') }}
        else counted_amount
    end as priced_amount,
    -- By how much an honest line can pass that, through the rounding of its amount, quantity, price and calls.
    cent
    + coalesce({{ times('units_step', 'coalesce(usual_price, highest_deck_rate)') }}, 0)
    + if(is_converted, coalesce({{ times('units', 'price_step') }}, 0), 0)
    + coalesce(case
        when has_many_prices
            then if(has_mixed_rates and basis = 'deck', {{ percent_of('amount', 'count_tolerance_percent') }}, 0)
        when unit_price > contract_price or calls is null then 0
        when per like '%minute' then {{ times('calls', 'last_place') }}
        else {{ times('units', '(last_place - contract_price % last_place) % last_place') }}
    end, 0) as rounding_amount
from lines

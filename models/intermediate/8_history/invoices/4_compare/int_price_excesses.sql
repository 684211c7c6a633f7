{% set most_rounding_share = 0.02 %}  {# A price that is shown rounded moves a line's amount by no more. #}

with lines as (
    select *, if(is_by_charge, charge_key, hash(line_key, charge_key)) as group_key
    from {{ ref('int_line_allowances') }}
),

compared as (
    select
        *,
        sum(amount) over same_group - priced_amount as difference,
        if(difference >= sum(rounding_amount) over same_group, difference, 0) as group_excess,
        -- A group's excess goes to its lines with the highest prices, each down to the lowest price that is due.
        least(
            lowest_price, price, list_min(list_transform(tiers, lambda tier: tier.price)),
            {{ divided('priced_amount', 'charge_units') }}
        ) as least_price,
        if(is_by_charge, greatest(amount - coalesce({{ times('units', 'least_price') }}, 0), 0), amount) as most_excess
    from lines
    window same_group as (partition by group_key)
)

select
    line_key,
    charge_key,
    case
        when coalesce(usual_price, highest_deck_rate) is not null
            then {{ part_of('group_excess', 'most_excess', 'highest_first') }}
        -- With no price in the contract, a line must still multiply out, as nearly as its figures show.
        when
            over_product >= cent + {{ times('units_step', 'unit_price') }} and (basis = 'deck') is not true
            and over_product - cent * 0.5
            > least({{ times('quantity', 'price_step * 0.5') }}, amount * {{ most_rounding_share }})
            and abs(amount - (amount - over_product) * months) >= cent * months
            then over_product
        else 0
    end as price_excess
from compared
window highest_first as (
    partition by group_key order by {{ divided('amount', 'units') }} desc, issue_order desc, line_key asc
)

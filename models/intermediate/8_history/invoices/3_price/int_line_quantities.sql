{% set per_thousand_price_ratio = 500 %}  {# A price this many times the contract's is one for a thousand units, #}
{% set per_thousand_count_ratio = 30 %}  {# if we count this many times the stated quantity. #}

-- Only the fees that CDRs list have several counts for one charge.
with counts as (
    select
        charge_key,
        if(count(*) = 1, any_value(counted_quantity), null) as counted_quantity,
        sum(counted_amount) as counted_amount,
        sum(tolerated_amount) as tolerated_amount,
        max(columns([
            'source', 'least_quantity', 'tolerated_quantity', 'unpriced_quantity', 'price_of_one_more', 'lowest_price',
            'highest_price', 'calls', 'population', 'surcharged'
        ]))
    from {{ ref('int_count_costs') }}
    group by charge_key
),

lines as (
    select
        lines.*,
        counts.* exclude (charge_key),
        classes.highest_deck_rate,
        classes.is_deck_unclear,
        {{ rate_of(last_place_units('lines.call_decimals')) }} as last_place,
        lines.basis in ('deck', 'inventory') as has_many_prices,
        (lines.price * if(lines.per = 'number' or lines.rental_key is not null, lines.months, 1))::decimal(22, 10)
            as contract_price,
        coalesce(contract_price, counts.price_of_one_more) as usual_price,
        if(
            lines.quantity > 0 and lines.unit_price > 0,
            lines.amount - {{ times('lines.quantity', 'lines.unit_price') }}, null
        ) as over_product,
        coalesce(
            if(lines.quantity > 0, lines.quantity, null), {{ divided('lines.amount', 'greatest(lines.unit_price, 0)') }}
        ) as stated_units,
        try_cast(floor({{ divided('lines.amount + lines.cent', 'contract_price') }}) as integer) as whole_units
    from {{ ref('int_line_charges') }} as lines
    left join counts on lines.charge_key = counts.charge_key
    left join {{ ref('int_charge_classes') }} as classes on lines.charge_key = classes.charge_key
    where lines.amount > 0 and coalesce(lines.basis not in ('holding', 'tax', 'records'), true)
)

select
    * exclude (stated_units, whole_units),
    -- The quantity in the contract's unit. It is null for a lump sum, where only the amount can be compared.
    try_cast(case
        when rental_key is not null then greatest(stated_units, 1)
        when basis = 'listed_fees' or per = 'shortfall' or allowed_percent is not null then null
        when stated_units = 1 and counted_quantity > 1 and amount + cent >= 2 * usual_price then null
        when stated_units is null and (counted_amount is not null or bills_records) then null
        -- "Port-in orders (3)" has its quantity in its description.
        when
            coalesce(stated_units, 1) = 1 and whole_units > 1
            and (stated_units is null or regexp_matches(description, '(^|[^\d.])' || whole_units || '($|[^\d.])'))
            then whole_units
        when
            amount >= {{ per_thousand_price_ratio }} * {{ times('stated_units', 'usual_price') }}
            and counted_quantity >= {{ per_thousand_count_ratio }} * stated_units
            then stated_units * 1000
        when basis = 'price_list' and stated_units is null and (whole_units is not null or contract_price = 0) then 1
        else stated_units
    end as decimal(18, 6)) as units,
    -- Minutes and gigabytes may be shown rounded, by up to this much.
    if(over_product >= cent and (per like '%minute' or 'measured' in meanings), if(quantity % 1 = 0, 1, 0.1), 0)
        as units_step
from lines

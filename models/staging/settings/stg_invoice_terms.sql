{% set keys = [
    'prices', 'bundles', 'count_tolerance_percent', 'commitment', 'tax', 'taxes', 'short_calls', 'exchange_rates',
    'rent_prorated'
] %}

with statements as (
    select vendor, date '1900-01-01' as starts_on, settings from {{ source('settings', 'vendors') }}
    union all
    select vendor, (change ->> 'starts')::date as starts_on, change as settings
    from (select vendor, unnest(settings -> '$.changes[*]') as change from {{ source('settings', 'vendors') }})
),

-- A term stands until a change states it again.
in_force as (
    select
        vendor,
        starts_on,
        {% for key in keys -%}
            last_value(settings ->> '{{ key }}' ignore nulls) over so_far as {{ key }},
        {% endfor -%}
        lead(starts_on, 1, date '9999-12-31') over so_far as ends_before
    from statements
    window so_far as (partition by vendor order by starts_on)
),

listed as (
    select vendor, starts_on, unnest(prices -> '$[*]') as item from in_force
),

-- A short-call fee and the shortfall on a commitment are prices like any other, with their own things to count.
items as (
    select
        vendor,
        starts_on,
        item ->> '$.lines[*]' as patterns,
        item ->> 'in_records' as in_records,
        item ->> 'per' as per,
        (item ->> 'price')::decimal(18, 10) as price,
        (item -> 'tiers')::struct(above decimal(18, 6), price decimal(18, 10))[] as tiers,
        item ->> 'fee_on' as fee_on,
        {{ marks_of('item') }} as marks,
        100 - (item ->> 'answer_ratio_below')::decimal(18, 6) as allowed_percent
    from listed

    union all by name

    select
        vendor,
        starts_on,
        [short_calls ->> 'description'] as patterns,
        'short_call' as per,
        (short_calls ->> 'fee')::decimal(18, 10) as price,
        short_calls ->> 'fee_on' as fee_on,
        (short_calls ->> 'allowed_percent')::decimal(18, 6) as allowed_percent,
        (short_calls ->> 'seconds')::integer as short_seconds
    from in_force
    where short_calls is not null

    union all by name

    select vendor, starts_on, commitment ->> '$.lines[*]' as patterns, 'shortfall' as per, 1 as price
    from in_force
    where commitment is not null
),

price_lists as (
    select
        vendor,
        starts_on,
        list({
            'patterns': {{ like_patterns('patterns') }},
            'price_name': coalesce(patterns[1], concat_ws(' ', per, marks::varchar, price)),
            'in_records': in_records,
            'per': per,
            'price': price::decimal(18, 10),
            'tiers': coalesce(tiers, []),
            'fee_on': fee_on,
            'marks': nullif(marks, []),
            'allowed_percent': allowed_percent::decimal(18, 6),
            'short_seconds': short_seconds
        }) as prices
    from items
    group by all
),

taxes as (
    select vendor, starts_on, unnest(coalesce(taxes -> '$[*]', []) || [tax::json]) as tax from in_force
),

tax_lists as (
    select
        vendor,
        starts_on,
        list({
            'patterns': {{ like_patterns("(tax ->> '$.lines[*]')") }},
            'tax_name': coalesce(tax ->> '$.lines[0]', ''),
            'percent': (tax ->> 'percent')::decimal(18, 6),
            'base': tax ->> '$.base[*]',
            'base_patterns': {{ like_patterns("(tax ->> '$.base_lines[*]')") }},
            'jurisdictions': tax ->> '$.jurisdictions[*]'
        }) as taxes
    from taxes
    where tax is not null
    group by all
)

select
    in_force.vendor,
    in_force.starts_on,
    in_force.ends_before,
    price_lists.prices,
    tax_lists.taxes,
    in_force.bundles::json as bundles,
    coalesce(in_force.count_tolerance_percent, '1')::decimal(18, 6) as count_tolerance_percent,
    (in_force.commitment ->> 'amount')::decimal(18, 6) as monthly_commitment,
    in_force.commitment ->> '$.base[*]' as commitment_base,
    in_force.exchange_rates::json::map (varchar, decimal(18, 8)) as exchange_rates,
    coalesce(in_force.rent_prorated::boolean, false) as is_rent_prorated
from in_force
left join price_lists on in_force.vendor = price_lists.vendor and in_force.starts_on = price_lists.starts_on
left join tax_lists on in_force.vendor = tax_lists.vendor and in_force.starts_on = tax_lists.starts_on

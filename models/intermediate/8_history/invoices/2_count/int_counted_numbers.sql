{% set days_ahead = 31 %}  {# Rent is often billed a month in advance. #}

with numbers as (
    select
        things.count_key,
        held.number,
        bool_or((held.held_from > things.period_end or held.held_until < things.period_start) is not true) as is_held,
        bool_or(
            (held.held_from > things.period_end + {{ days_ahead }} or held.held_until <= things.period_end) is not true
        ) as is_held_next_month,
        max(held.monthly_rent) * any_value(things.months) as rent
    from {{ ref('int_things_to_count') }} as things
    inner join {{ ref('int_numbers_held') }} as held on things.vendor = coalesce(held.vendor, things.vendor)
    where things.source = 'inventory'
    group by all
)

select
    count_key,
    count(*) filter (where is_held) as quantity,
    count(*) filter (where is_held_next_month and not is_held) as next_month_quantity,
    count(*) filter (where is_held and rent is null) as unpriced_quantity,
    coalesce(sum(rent) filter (where is_held), 0) as priced_amount,
    min(rent) filter (where is_held) as lowest_price,
    max(rent) filter (where is_held) as highest_price
from numbers
group by count_key

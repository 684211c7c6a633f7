{# The rows of `days` with their cost. `keys` are the columns that they have beside the vendor, day and destination. #}
{% macro with_costs(days, unclaimed, cycle_rows, keys=[]) %}
    select
        days.vendor,
        days.day as call_date,
        days.billing_cycle,
        days.direction,
        days.destination,
        {% for key in keys %}days.{{ key }},{% endfor %}
        days.own_calls,
        days.answered_calls,
        (days.talk_ms * 0.001)::decimal(18, 3) as talk_seconds,
        days.billed_seconds,
        days.billed_amount,
        {{ priced_amount('days') }} as expected_amount,
        days.unbilled_amount,
        coalesce(days.unrated_amount, 0)::decimal(38, 8) as unrated_amount,
        coalesce(unclaimed.amount, 0)::decimal(38, 8) as unclaimable_amount,
        (coalesce(days.expected_amount, 0) + coalesce(days.unbilled_amount, 0) + unclaimable_amount)::decimal(38, 8)
            as cost_amount,
        days.currency
    from {{ days }} as days
    left join (
        select vendor, day, billing_cycle, direction, destination, {% for key in keys %}{{ key }}, {% endfor %}sum(amount) as amount
        from {{ unclaimed }}
        group by all
    ) as unclaimed
        on
            days.vendor = unclaimed.vendor and days.day = unclaimed.day
            and days.billing_cycle = unclaimed.billing_cycle and days.direction = unclaimed.direction
            and days.destination = unclaimed.destination
            {% for key in keys %}and days.{{ key }} is not distinct from unclaimed.{{ key }}{% endfor %}

    union all by name

    select
        * replace (cost_amount::decimal(38, 8) as cost_amount),
        0::bigint as own_calls,
        0::bigint as answered_calls,
        {% for name in ['expected', 'unrated', 'unclaimable'] %}0::decimal(38, 8) as {{ name }}_amount,{% endfor %}
    from {{ cycle_rows }}
{% endmacro %}

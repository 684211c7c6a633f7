{% set tipped_by_chance_s = 180 %}  {# A few calls end just on an increment, and a longer timer tips them over it. #}

-- Two honest logs differ a little, and so do two timers on each call. Numbers and money are counted exactly.
with counts as (
    select
        things.*,
        counts.* exclude (count_key),
        classes.highest_deck_rate,
        if(things.source in ('call_log', 'usage_log'), things.tolerance_percent, 0) as leeway_percent,
        if(
            counts.scale = 60,
            least(counts.timer_seconds, counts.calls * things.tolerance_ms // 500 + {{ tipped_by_chance_s }}), 0
        ) as leeway_s,
        greatest({{ percent_of('counts.quantity', 'leeway_percent') }}, {{ divided('leeway_s', '60') }}) as leeway
    from {{ ref('int_things_to_count') }} as things
    inner join {{ ref('int_counts') }} as counts on things.count_key = counts.count_key
    left join {{ ref('int_charge_classes') }} as classes on things.charge_key = classes.charge_key
),

-- A surcharge on a share of the calls is due only once they pass the share that is allowed.
shares as (
    select
        *,
        surcharged::bigint - floor(population::bigint * allowed_percent * 0.01)::bigint as calls_over,
        calls_over + floor(population::bigint * leeway_percent * 0.01)::bigint as most_calls_over,
        coalesce(fee_on = 'excess', per = 'short_call') as is_on_excess
    from counts
),

quantities as (
    select
        * replace (
            case
                when basis not in ('deck', 'inventory') then price * if(per = 'number', months, 1)
                -- Each call or number has its own price, so one more is allowed the highest.
                when unpriced_quantity > 0 then greatest(highest_price, invoiced_price)
                when quantity = 0 then coalesce(highest_deck_rate, invoiced_price)
                else greatest(highest_price, {{ divided('priced_amount', 'quantity') }})
            end::decimal(22, 10) as price
        ),
        case
            when calls_over is null then quantity
            when calls_over <= 0 then 0
            else if(is_on_excess, calls_over, quantity)
        end::decimal(18, 6) as counted_quantity,
        case
            when calls_over is null then quantity + leeway
            when most_calls_over <= 0 then 0
            else if(is_on_excess, most_calls_over, quantity + leeway)
        end::decimal(18, 6) as tolerated_quantity,
        greatest(counted_quantity - leeway, 0) as least_quantity
    from shares
)

select
    *,
    price as price_of_one_more,
    if(
        basis in ('deck', 'inventory'),
        priced_amount + if(unpriced_quantity = 0, 0, {{ times('unpriced_quantity', 'price') }}),
        {{ cost_of('counted_quantity') }}
    ) as counted_amount,
    greatest(
        counted_amount + coalesce({{ cost_of('tolerated_quantity') }} - {{ cost_of('counted_quantity') }}, 0),
        -- A count that is a little lower may miss a cheaper tier.
        if(fee_on = 'all' and tiers <> [], {{ cost_of('least_quantity') }} + {{ times('2 * leeway', 'price') }}, 0)
    ) as tolerated_amount
from quantities
where counted_amount is not null

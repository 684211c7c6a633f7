with overcharged as (
    select
        *,
        billed_amount - coalesce(reversed_amount, 0) as net_amount
    from {{ ref('int_calls_priced') }}
    where is_rebuilt and billed_amount - coalesce(reversed_amount, 0) > if(expected_seconds = 0, 0, expected_amount)
),

shown as (
    select vendor, day, max(decimals_shown) as decimals_shown
    from {{ ref('int_daily_totals') }}
    where is_rebuilt
    group by all
),

-- Where the contract is silent, these are the terms kindest to the vendor. Only what exceeds them is proved.
kindest as (
    select
        overcharged.* exclude (is_rebuilt, is_nearby),
        shown.decimals_shown,
        if(overcharged.has_decimals, overcharged.decimals, shown.decimals_shown) as kind_decimals,
        if(overcharged.has_rounding, overcharged.rounding, 'up') as kind_rounding,
        case
            when overcharged.has_increments or overcharged.stated_seconds is not null then overcharged.billed_seconds
            else greatest(overcharged.billed_seconds + 59, 90)
        end as charged_seconds,
        case
            when overcharged.has_increments then overcharged.expected_seconds
            else least(charged_seconds, greatest(overcharged.expected_seconds + 60, 90))
        end as kind_seconds
    from overcharged
    inner join shown on overcharged.vendor = shown.vendor and overcharged.day = shown.day
),

priced as (
    select
        *,
        coalesce(charged_seconds, kind_seconds) as top_seconds,
        {{ rounded_charge(charge_ticks('expected_seconds'), 'kind_decimals', 'kind_rounding') }} as kindly_rounded,
        {{ rounded_charge(charge_ticks('kind_seconds'), 'kind_decimals', 'kind_rounding') }} as kindly_timed,
        {{ rounded_charge(charge_ticks('top_seconds'), 'kind_decimals', 'kind_rounding') }} as as_timed
    from kindest
),

-- From the expected amount up to the billed one, correcting one thing at a time. No step passes the bill.
climbed as (
    select
        * exclude (charged_seconds, kind_seconds, top_seconds, kindly_rounded, kindly_timed, as_timed),
        if(expected_seconds = 0, 0, expected_amount) as fair_amount,
        if(expected_seconds = 0, 0, least(kindly_rounded, net_amount)) as after_rounding,
        if(expected_seconds = 0, 0, least(kindly_timed, net_amount)) as after_increments,
        if(
            expected_seconds = 0 and (own_outcome is distinct from 'answered' or billed_seconds > 0),
            net_amount, least(as_timed, net_amount)
        ) as after_seconds
    from priced
)

select
    * exclude (fair_amount, after_rounding, after_increments, after_seconds),
    after_rounding - fair_amount as unstated_rounding_amount,
    after_increments - after_rounding as unstated_increment_amount,
    after_seconds - after_increments as seconds_amount,
    net_amount - after_seconds as pricing_amount
from climbed

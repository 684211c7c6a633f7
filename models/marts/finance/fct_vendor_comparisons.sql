with calls as (
    select * from {{ ref('int_sample_prices') }}
),

own_prices as (
    select call_number, amount from calls
    where deck_vendor = vendor
),

-- Both amounts cover the same calls: those that both decks price.
compared as (
    select
        calls.*,
        own_prices.amount as own_amount,
        calls.amount is not null and own_prices.amount is not null as is_compared
    from calls
    inner join own_prices on calls.call_number = own_prices.call_number
    where calls.deck_vendor <> calls.vendor
),

summed as (
    select
        vendor,
        deck_vendor as other_vendor,
        destination,
        min(day) as first_date,
        max(day) as last_date,
        sum(weight) as weight,
        sum(if(is_compared, weight, 0)) as priced_weight,
        sum(weight * own_amount) filter (where is_compared) as own_amount,
        sum(weight * amount) filter (where is_compared) as other_amount,
        max(weight) > 1 as is_weighted,
        bool_and(has_terms or not is_compared) as has_terms
    from compared
    group by all
),

counted as (
    select days.vendor, days.destination, sum(days.timed_calls)::bigint as calls
    from {{ ref('int_destination_days') }} as days
    semi join calls on days.vendor = calls.vendor and days.day = calls.day
    where days.direction = 'outbound'
    group by all
),

-- A sample's weights add up to only about the number of calls, which is known. Exact figures stay as they are.
scaled as (
    select
        summed.* exclude (own_amount, other_amount),
        counted.calls,
        (counted.calls / summed.weight)::decimal(12, 6) as factor,
        (summed.own_amount::decimal(24, 8) * factor)::decimal(38, 8) as own_amount,
        (summed.other_amount::decimal(24, 8) * factor)::decimal(38, 8) as other_amount
    from summed
    inner join counted on summed.vendor = counted.vendor and summed.destination = counted.destination
)

select
    scaled.vendor,
    scaled.other_vendor,
    scaled.destination,
    scaled.first_date,
    scaled.last_date,
    scaled.calls,
    (scaled.priced_weight * scaled.factor)::bigint as priced_calls,
    scaled.priced_weight / scaled.weight as priced_share,
    scaled.own_amount,
    own.currency,
    scaled.other_amount,
    other.currency as other_currency,
    if(own.currency = other.currency, scaled.own_amount - scaled.other_amount, null) as saving,
    scaled.is_weighted or scaled.factor <> 1 as is_estimated,
    scaled.has_terms
from scaled
inner join {{ ref('stg_vendors') }} as own on scaled.vendor = own.vendor
inner join {{ ref('stg_vendors') }} as other on scaled.other_vendor = other.vendor

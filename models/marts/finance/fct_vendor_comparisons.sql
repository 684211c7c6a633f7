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
        sum(weight)::bigint as calls,
        sum(if(is_compared, weight, 0))::bigint as priced_calls,
        sum(weight * own_amount) filter (where is_compared) as own_amount,
        sum(weight * amount) filter (where is_compared) as other_amount,
        max(weight) > 1 as is_estimated,
        bool_and(has_terms or not is_compared) as has_terms
    from compared
    group by all
)

select
    summed.vendor,
    summed.other_vendor,
    summed.destination,
    summed.first_date,
    summed.last_date,
    summed.calls,
    summed.priced_calls,
    summed.priced_calls / summed.calls as priced_share,
    summed.own_amount,
    own.currency,
    summed.other_amount,
    other.currency as other_currency,
    if(own.currency = other.currency, summed.own_amount - summed.other_amount, null) as saving,
    summed.is_estimated,
    summed.has_terms
from summed
inner join {{ ref('stg_vendors') }} as own on summed.vendor = own.vendor
inner join {{ ref('stg_vendors') }} as other on summed.other_vendor = other.vendor

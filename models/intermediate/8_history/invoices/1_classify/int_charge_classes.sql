with charges as (
    select
        charge_key, vendor, period_start, period_end, direction, destination_words,
        bool_and('outbound_calls' in meanings) as says_outbound
    from {{ ref('int_line_charges') }}
    where basis = 'deck'
    group by all
),

-- A line may be for any class whose name has all its words, so "United Kingdom" may cover United Kingdom Mobile.
-- A plain line for calls may include the inbound ones, if the deck charges for them.
candidates as (
    select
        charges.*,
        classes.class_key,
        if(charges.direction = classes.direction, len(charges.destination_words), -1) as closeness
    from charges
    inner join {{ ref('int_call_classes') }} as classes on charges.vendor = classes.vendor
    where
        if(
            charges.direction = classes.direction,
            list_has_all(classes.words, charges.destination_words),
            classes.direction = 'inbound' and charges.destination_words = []
            and not charges.says_outbound and not classes.is_free
        )
),

closest as (
    select candidates.*
    from candidates
    anti join candidates as closer
        on
            candidates.class_key = closer.class_key and {{ periods_overlap('candidates', 'closer') }}
            and (
                closer.closeness > candidates.closeness
                or closer.closeness = candidates.closeness and closer.destination_words < candidates.destination_words
            )
)

select
    closest.charge_key,
    closest.vendor,
    closest.period_start,
    closest.period_end,
    list_sort(list(distinct closest.class_key)) as class_keys,
    -- With a fee on each call, a rate alone does not limit the price of a minute.
    if(bool_or(rates.has_fees), null, {{ rate_of('max(rates.rate_units)') }}) as highest_deck_rate,
    count(rates.deck_doubt_type) > 0 as is_deck_unclear
from closest
left join (
    select *, {{ class_key() }} as class_key from {{ ref('int_destination_rates') }}
    where vendor in (select vendor from charges)
) as rates
    on
        closest.class_key = rates.class_key
        and rates.effective_from < closest.period_end + 2 and rates.effective_to > closest.period_start
group by closest.charge_key, closest.vendor, closest.period_start, closest.period_end

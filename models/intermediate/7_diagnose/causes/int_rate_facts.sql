-- What the decks leave unclear about any of the rows that price a CDR.
with used as (
    select
        record_key,
        unnest(coalesce(list_transform(chosen_rates, lambda chosen: chosen.rate_key), [rate_key])) as rate_key
    from {{ ref('int_mispriced_calls') }}
)

select
    used.record_key,
    bool_or(rates.is_contradicted) as is_contradicted,
    bool_or(rates.is_date_unknown) as is_date_unknown,
    min(rates.maybe_dropped_at) as maybe_dropped_at,
    bool_and(rates.is_zone_stated) as is_zone_stated
from {{ ref('int_rates') }} as rates
inner join used on rates.rate_key = used.rate_key
group by used.record_key

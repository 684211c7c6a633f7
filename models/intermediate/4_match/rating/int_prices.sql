{{ config(materialized='partitioned') }}

-- A call carries its deck row and its rate. The rest of its price is shared by many calls, and is listed here once.
with prices as (
    select distinct on (price_key)
        * exclude (class_key, rate_key, prefix, destination, deck_file, deck_line, rate_units)
    from {{ ref('int_class_prices') }}
)

select
    used.vendor,
    used.day,
    prices.*,
    -- The same parts as fct_call_reconciliation shows them. Older BI drivers cannot read a view that has a lambda.
    list_filter(prices.parts[1].steps, lambda step: step.band_from_ms > 0)[1] as next_band,
    list_transform(prices.parts, lambda part: {
        'added_by': nullif(part.layer, ''),
        'connect_fee': {{ rate_of('part.fee_units') }},
        'minimum_charge': {{ rate_of('part.minimum_units') }},
        'maximum_charge': {{ rate_of('part.maximum_units') }},
        'increments': if(part.is_timed_apart or part.next_s = 0, part.first_s || '/' || part.next_s, null),
        'steps': list_transform(part.steps, lambda step: {
            'from_second': step.from_s,
            'until_second': step.until_s,
            'rate': {{ rate_of('step.units') }},
            'listed_rate': {{ rate_of(without_percent('step.units', 'step.percent')) }},
            'percent': step.percent,
            'prefix': step.prefix,
            'origin': step.origin,
            'time_band': step.time_band,
            'deck_file': step.deck_file,
            'deck_sheet': step.deck_sheet,
            'deck_line': step.deck_line
        })
    }) as shown_parts
from (select distinct vendor, day, price_key from {{ ref('int_calls_priced') }}) as used
inner join prices on used.price_key = prices.price_key

with priced as (
    {{ class_prices(ref('int_calls_to_rate'), ref('int_rates')) }}
)

select
    *,
    -- Each piece of a day that is matched in pieces lists its own prices.
    hash(
        getvariable('piece'),
        *columns(* exclude (class_key, rate_key, prefix, destination, deck_file, deck_line, rate_units))
    ) as price_key
from priced

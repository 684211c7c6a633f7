with fillers as (
    select list(words) as words from {{ ref('line_words') }}
    where meaning = 'filler'
),

classes as (
    select vendor, direction, destination, jurisdiction, rate_units from {{ ref('int_destination_rates') }}
    union all
    -- Calls with no rate are in a class too.
    select vendor, direction, destination, jurisdiction, null as rate_units from {{ ref('int_hourly_traffic') }}
    where destination is not null
)

select
    {{ class_key() }} as class_key,
    vendor,
    direction,
    {{ naming_words('destination', 'fillers.words') }} || [jurisdiction] as words,
    is_free
from (
    select vendor, direction, destination, jurisdiction, bool_or(rate_units = 0) is true as is_free from classes
    where
        vendor in (
            select vendor from {{ ref('int_line_bases') }}
            where basis = 'deck'
        )
    group by all
) as classes
cross join fillers

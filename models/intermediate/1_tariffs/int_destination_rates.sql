{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor'}}) }}

-- An invoice with no CDRs bills calls by destination and jurisdiction, so it is checked against the highest rate
-- of each.
with added as (
    select distinct vendor from {{ ref('int_rates') }}
    where layer <> ''
)

select
    vendor,
    date '1970-01-01' as day,
    direction,
    coalesce(destination, if(jurisdiction = 'international', prefix, null), '') as destination,
    jurisdiction,
    effective_from,
    effective_to,
    max({{ rate_for('jurisdiction', 'rates') }}) as rate_units,
    bool_or(
        fee_units > 0 or from_s > 0 or next_increment_s = 0 or coalesce(first_rate_units, minimum_units) is not null
        or vendor in (select vendor from added)
    ) is true as has_fees,
    min(case
        when is_date_unknown then 'deck_date'
        when is_contradicted then 'two_rates'
        when maybe_dropped_at is not null then 'dropped_prefix'
    end) as deck_doubt_type
from (
    select
        *,
        unnest(['international'] || if(prefix like '1%', ['interstate', 'intrastate', 'indeterminate'], []))
            as jurisdiction
    from {{ ref('int_rates') }}
    where layer = ''
) as rates
group by all

-- A way is the contract's price with one thing changed. Each is priced as a call is, and the lowest precedence
-- is tried first.
with mispriced as not materialized (
    select * from {{ ref('int_mispriced_calls') }}
),

rates as (
    select distinct on (rate_key) * exclude (all_steps, uses) from {{ ref('int_rates_to_try') }}
),

ways as materialized (
    select
        ways.* replace (coalesce(ways.jurisdiction, mispriced.jurisdiction) as jurisdiction),
        hash(ways) as class_key,
        mispriced.vendor as tariff,
        mispriced.terms_from,
        mispriced.marked_fee_units
    from (
        -- The contract's own price, which has no error_type.
        select record_key, 0 as precedence from mispriced -- noqa: AL04
        union by name
        select * from {{ ref('int_ways_by_other_rows') }}
        union by name
        select * from {{ ref('int_ways_by_other_terms') }}
    ) as ways
    inner join mispriced on ways.record_key = mispriced.record_key -- noqa: AL04
),

choices as (
    select
        ways.class_key,
        ways.ignored,
        ways.timed_layer,
        ways.first_s,
        ways.next_s,
        own.rate_key,
        used.band_from_ms,
        used.band_until_ms
    from ways
    inner join (select record_key, layer, rate_key, unnest(uses) as used from {{ ref('int_rates_to_try') }}) as own
        on ways.record_key = own.record_key and ways.layer is distinct from own.layer
    union all by name
    select class_key, unnest(other_rows, recursive := true) from ways -- noqa: AL03
),

chosen as (
    select
        rates.* replace (
            {% for price in ['international', 'interstate', 'intrastate', 'indeterminate', 'fee', 'minimum'] %}
                if(
                    ignored = 'discount' and percent < 0, {{ without_percent(price ~ '_units') }}, {{ price }}_units
                ) as {{ price }}_units,
            {% endfor %}
            {% for price, term in [('first_rate', 'first_increment'), ('maximum', 'maximum_charge')] %}
                case
                    when ignored = 'discount' and percent < 0 then {{ without_percent(price ~ '_units') }}
                    when ignored is distinct from '{{ term }}' then {{ price }}_units
                end as {{ price }}_units,
            {% endfor %}
            if(timed_layer = layer, first_s, first_increment_s) as first_increment_s,
            if(timed_layer = layer, next_s, next_increment_s) as next_increment_s
        ),
        choices.class_key,
        choices.band_from_ms,
        choices.band_until_ms
    from choices
    inner join rates on choices.rate_key = rates.rate_key
),

priced as (
    select
        ways.* exclude (marked_fee_units),
        prices.* exclude (class_key) replace (
            if(ways.ignored = 'maximum_charge', null, prices.maximum_units) as maximum_units
        ),
        coalesce(ways.seconds, mispriced.priced_seconds) as used_seconds,
        coalesce(mispriced.priced_timed_seconds, mispriced.priced_seconds) as timed_seconds,
        mispriced.kind_decimals,
        mispriced.kind_rounding
    from ({{ prices('ways', 'chosen') }}) as prices
    inner join ways on prices.class_key = ways.class_key
    inner join mispriced on ways.record_key = mispriced.record_key
),

charged as (
    select *, {{ charge_ticks('used_seconds') }} as ticks from priced
)

-- One line of a deck can list several origins, and so give the same way more than once.
select distinct
    record_key,
    precedence,
    error_type,
    error_subtype,
    practice,
    rate_explanation,
    coalesce(shown_units, rate_units) as used_units,
    used_from,
    used_until,
    used_row_is_undated,
    coalesce(is_split, false) as is_split_at_bands,
    ticks,
    {{ rounded_charge('ticks', 'kind_decimals', "if(has_rounding, rounding, 'down')") }} as least_charge,
    {{ rounded_charge('ticks', 'kind_decimals', 'kind_rounding') }} as most_charge
from charged

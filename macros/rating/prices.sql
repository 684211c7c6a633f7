{#
    The one place where deck rows and contract terms become a price. Rating, diagnosis and the comparison of decks use it.

    `classes` has a `class_key`, with its tariff, terms_from, jurisdiction and marked_fee_units. `chosen` has the rows of
    int_rates that price each class, each with its class_key, band_from_ms and band_until_ms.

    A plain price is a fee and one rate. Any other price also has `parts`: one for each layer, with its rate steps.
#}
{% macro prices(classes, chosen) %}
    with classes_with_terms as not materialized (
        select classes.class_key, classes.jurisdiction, classes.marked_fee_units, terms.*
        from {{ classes }} as classes
        left join {{ ref('stg_terms') }} as terms on classes.tariff = terms.vendor and classes.terms_from = terms.starts_on
    ),

    priced_rows as materialized (
        select
            chosen.class_key,
            chosen.rate_key,
            chosen.layer,
            chosen.band_from_ms,
            chosen.band_until_ms,
            chosen.from_s,
            chosen.prefix,
            chosen.destination,
            chosen.origin,
            chosen.origin_prefix,
            chosen.time_band,
            chosen.percent,
            chosen.deck_file,
            chosen.deck_sheet,
            chosen.deck_line,
            {{ rate_for('terms.jurisdiction', 'chosen') }} as rate_units,
            chosen.first_rate_units,
            chosen.fee_units,
            chosen.minimum_units,
            chosen.maximum_units,
            chosen.first_increment_s,
            chosen.next_increment_s
        from {{ chosen }} as chosen
        inner join classes_with_terms as terms on chosen.class_key = terms.class_key
    ),

    -- The base rate at the start of a call settles what the layers have in common.
    starts as (
        select priced_rows.*, counted.row_count
        from priced_rows
        inner join (
            select class_key, arg_min(rate_key, if(layer = '' and band_from_ms = 0, from_s, null)) as rate_key, count(*) as row_count
            from priced_rows
            group by class_key
        ) as counted
            on priced_rows.class_key = counted.class_key and priced_rows.rate_key = counted.rate_key
        where priced_rows.band_from_ms = 0
    ),

    -- Missing terms default to 1/1 and 8 decimals. Claims that rest on them are held later.
    bases as materialized (
        select
            terms.class_key,
            start.rate_key,
            start.prefix,
            start.destination,
            start.deck_file,
            start.deck_sheet,
            start.deck_line,
            start.rate_units,
            start.first_rate_units,
            if(start.rate_key is null, terms.agreed_fee_units, coalesce(start.fee_units, terms.agreed_fee_units, 0))
            + coalesce(terms.marked_fee_units, 0) as fee_units,
            coalesce(start.fee_units, terms.agreed_fee_units) is not null as is_fee_stated,
            terms.marked_fee_units,
            coalesce(start.minimum_units, terms.minimum_units) as minimum_units,
            if(start.maximum_units is null, terms.maximum_units, null) as maximum_units,
            coalesce(start.first_increment_s, terms.first_increment_s) is not null as has_increments,
            coalesce(start.next_increment_s, terms.next_increment_s, 1) as next_s,
            {{ first_increment('coalesce(start.first_increment_s, terms.first_increment_s, 1)', 'next_s', 'terms.minimum_s') }}
                as first_s,
            coalesce(terms.first_increment_s, 1) as agreed_first_s,
            coalesce(terms.next_increment_s, 1) as agreed_next_s,
            terms.tolerance_ms,
            terms.fraction_ms,
            terms.free_under_ms,
            terms.attempt_fee_units,
            terms.decimals is not null as has_decimals,
            terms.rounding is not null as has_rounding,
            coalesce(terms.decimals, 8) as decimals,
            coalesce(terms.rounding, if(terms.decimals is null, 'up', 'half_up')) as rounding,
            start.row_count > 1 or next_s = 0 or start.percent <> 0
            or coalesce(start.first_rate_units, start.minimum_units, start.maximum_units) is not null as has_parts
        from classes_with_terms as terms
        left join starts as start on terms.class_key = start.class_key
    ),

    -- A deck that adds has its own increments, or else those of the base. A price per call has none to lend.
    layers as (
        select
            priced_rows.*,
            layer <> '' and (first(first_increment_s) over in_layer is not null or bases.next_s = 0) as is_timed_apart,
            if(is_timed_apart, coalesce(first(first_increment_s) over in_layer, bases.agreed_first_s), bases.first_s) as part_first_s,
            if(is_timed_apart, coalesce(first(next_increment_s) over in_layer, bases.agreed_next_s), bases.next_s) as part_next_s,
            if(layer = '', bases.fee_units, coalesce(first(priced_rows.fee_units) over in_layer, 0)) as part_fee_units,
            row_number() over in_layer = 1 as is_first,
            -- The base must price every second, so its rates reach back to the start and on through a band that has none.
            if(layer = '' and row_number() over in_band = 1, 0, from_s) as step_from_s,
            lead(from_s) over in_band as step_until_s,
            if(layer = '', min(band_from_ms) over later_bands, band_until_ms) as until_ms
        from priced_rows
        inner join bases on priced_rows.class_key = bases.class_key and bases.has_parts
        window
            in_layer as (partition by priced_rows.class_key, layer order by band_from_ms, from_s),
            in_band as (partition by priced_rows.class_key, layer, band_from_ms order by from_s),
            later_bands as (
                partition by priced_rows.class_key, layer order by band_from_ms range between 1 following and unbounded following
            )
    ),

    -- An increment is priced in the band where it starts. The first increment can have a rate of its own.
    steps as (
        select
            *,
            unnest(if(is_first and first_rate_units is not null, [true, false], [false])) as is_first_increment,
            greatest(
                step_from_s, {{ billable_seconds('band_from_ms', 'part_first_s', 'part_next_s') }},
                if(is_first and first_rate_units is not null, part_first_s, 0)
            ) as begins_s,
            least(step_until_s, {{ billable_seconds('until_ms', 'part_first_s', 'part_next_s') }}) as ends_s
        from layers
    ),

    parts as (
        select
            class_key,
            layer,
            {
                'layer': layer,
                'fee_units': any_value(part_fee_units),
                'minimum_units': any_value(minimum_units) filter (where is_first),
                'maximum_units': any_value(maximum_units) filter (where is_first),
                'is_timed_apart': any_value(is_timed_apart),
                'first_s': any_value(part_first_s)::integer,
                'next_s': any_value(part_next_s)::integer,
                'steps': list_sort(list({
                    'from_s': if(is_first_increment, 0, begins_s)::integer,
                    'until_s': if(is_first_increment, part_first_s, ends_s)::integer,
                    'units': if(is_first_increment, first_rate_units, rate_units),
                    'rate_key': rate_key,
                    'band_from_ms': band_from_ms,
                    'band_until_ms': band_until_ms,
                    'percent': percent,
                    'prefix': prefix,
                    'origin': coalesce(origin, nullif(origin_prefix, '')),
                    'time_band': nullif(time_band, ''),
                    'deck_file': deck_file,
                    'deck_sheet': deck_sheet,
                    'deck_line': deck_line
                }))
            } as part
        from steps
        where is_first_increment or coalesce(begins_s < ends_s, true)
        group by class_key, layer
    )

    select
        bases.* exclude (has_parts, agreed_first_s, agreed_next_s, first_s, next_s),
        bases.first_s::integer as first_increment_s,
        bases.next_s as next_increment_s,
        listed.parts
    from bases
    left join (select class_key, list(part order by layer) as parts from parts group by class_key) as listed
        on bases.class_key = listed.class_key
{% endmacro %}


{# One row for each class of `calls`, which come from with_rate_class(), with its price by these rows of int_rates. #}
{% macro class_prices(calls, rates) %}
    with classes as materialized (
        select any_value(columns(*)) from (select class_key, unnest(class) from {{ calls }})
        group by class_key
    ),

    -- The dates come first, so that the rates of old decks are never read.
    current_rates as not materialized (
        select rates.*
        from {{ rates }} as rates
        inner join (select tariff, min(rates_as_at) as first_at, max(rates_as_at) as last_at from classes group by tariff) as span
            on rates.vendor = span.tariff and rates.effective_to > span.first_at and rates.effective_from <= span.last_at
    ),

    choices as materialized (
        {{ chosen_rates('classes', 'current_rates') }}
    ),

    chosen as (
        select rates.* exclude (layer), choices.* exclude (rate_key)
        from current_rates as rates
        inner join choices on rates.rate_key = choices.rate_key
    ),

    priced as (
        {{ prices('classes', 'chosen') }}
    )

    select * from priced
{% endmacro %}


{#
    What a call costs before rounding, at the price in its row. `seconds` are billed by the base's increments.
    A part that has other increments works from `timed_seconds`, which is the talk time in whole seconds.
#}
{% macro charge_ticks(seconds, timed_seconds='timed_seconds') -%}
    {% set part_seconds -%}
        case
            when part.next_s = 0 then part.first_s
            when part.is_timed_apart then {{ billable_seconds(timed_seconds ~ ' * 1000', 'part.first_s', 'part.next_s') }}
            else {{ seconds }}
        end
    {%- endset %}
    {% set part_ticks -%}
        part.fee_units::hugeint * 60 + list_sum(list_transform(
            part.steps, lambda step: step.units::hugeint * greatest(least({{ part_seconds }}, step.until_s) - step.from_s, 0)
        ))
    {%- endset %}
    {% set plain_ticks = 'coalesce(fee_units, 0)::hugeint * 60 + rate_units::hugeint * ' ~ seconds %}
    case
        when rate_units is null or {{ seconds }} is null then null
        when {{ seconds }} = 0 then 0
        when parts is null and minimum_units is null and maximum_units is null then {{ plain_ticks }}
        else {{ within_limits(
            'coalesce(list_sum(list_transform(parts, lambda part: ' ~ within_limits(part_ticks, 'part.') ~ ')), ' ~ plain_ticks ~ ')'
        ) }}
    end
{%- endmacro %}


{% macro within_limits(ticks, of='') -%}
    greatest(least({{ ticks }}, {{ of }}maximum_units::hugeint * 60), {{ of }}minimum_units::hugeint * 60)
{%- endmacro %}


{# Every column of `calls`, from int_calls_priced, with the terms and the rest of its price. #}
{% macro with_price(calls) %}
    select calls.*, prices.* exclude (vendor, day, price_key)
    from {{ calls }} as calls
    left join {{ ref('int_prices') }} as prices
        on calls.price_key = prices.price_key and calls.day = prices.day and calls.vendor = prices.vendor
{% endmacro %}


{# The rows of int_rates that make up a price's parts. Null for a plain price, whose one row is the call's `rate_key`. #}
{% macro rates_in(parts) -%}
    list_sort(list_distinct(flatten(list_transform({{ parts }}, lambda part: list_transform(
        part.steps, lambda step: { 'rate_key': step.rate_key, 'band_from_ms': step.band_from_ms, 'band_until_ms': step.band_until_ms }
    )))))
{%- endmacro %}

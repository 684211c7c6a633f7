{#
    The rows of `rates` that price each of `classes`: one for each layer, time band and rate step.
    A row applies to the part of a call from `band_from_ms` until `band_until_ms`.
#}
{% macro chosen_rates(classes, rates) %}
    with bands as (
        select
            classes.* exclude (time_band, later_bands),
            terms.stated_bands,
            unnest(range(0, coalesce(len(classes.later_bands), 0) + 1)) as band_number,
            classes.time_band as first_band,
            classes.later_bands
        from {{ classes }} as classes
        inner join {{ ref('stg_terms') }} as terms on classes.tariff = terms.vendor and classes.terms_from = terms.starts_on
        where classes.rating_prefix is not null
    ),

    prefixes as materialized (
        select distinct
            tariff,
            rating_prefix,
            left(rating_prefix::varchar, unnest(range(1, length(rating_prefix::varchar) + 1))) as prefix
        from (select distinct tariff, rating_prefix from {{ classes }})
    ),

    matching as (
        select rates.*, prefixes.rating_prefix
        from {{ rates }} as rates
        inner join prefixes on rates.vendor = prefixes.tariff and rates.prefix = prefixes.prefix
        where
            rates.effective_to > (select min(rates_as_at) from {{ classes }})
            and rates.effective_from <= (select max(rates_as_at) from {{ classes }})
    ),

    -- A deck with `when` is for the calls that pass each of its tests.
    passed as (
        select distinct marked.deck_marks, feeds.only_when
        from (select distinct deck_marks from {{ classes }}) as marked
        cross join {{ ref('stg_deck_feeds') }} as feeds
        where list_bool_and(list_transform(feeds.tests, lambda test: len(list_filter(
            {{ like_patterns('list_transform(test.wanted, lambda wanted: ' ~ mark('test.name', 'wanted') ~ ')') }},
            lambda pattern: len(list_filter(marked.deck_marks, lambda given: {{ fits('given', 'pattern') }})) > 0
        )) > 0))
    ),

    candidates as (
        select
            bands.class_key,
            coalesce(bands.later_bands[bands.band_number].from_ms, 0) as band_from_ms,
            bands.later_bands[bands.band_number + 1].from_ms as band_until_ms,
            coalesce(bands.later_bands[bands.band_number].time_band, bands.first_band) as call_band,
            rates.rate_key,
            rates.layer,
            rates.priority,
            rates.from_s,
            rates.interstate_units,
            rates.deck_file,
            rates.deck_line,
            rates.awaited_rate_key is not null as awaits_notice,
            -- A higher deck wins, then a deck for these calls only, the longest prefix, the longest origin, and this band.
            (
                rates.priority,
                rates.only_when <> '',
                length(rates.prefix),
                if(bands.origin = 'invalid', (rates.origin_prefix = 'invalid')::integer, length(rates.origin_prefix)),
                rates.time_band = call_band and call_band <> ''
            ) as standing
        from bands
        inner join matching as rates on bands.tariff = rates.vendor and bands.rating_prefix = rates.rating_prefix
        left join passed on bands.deck_marks = passed.deck_marks and rates.only_when = passed.only_when
        where
            bands.rates_as_at >= rates.effective_from and bands.rates_as_at < rates.effective_to
            and (rates.only_when = '' or passed.only_when is not null)
            -- Any row prices a short code that is all of its prefix.
            and (
                rates.direction = bands.direction
                or bands.direction = 'short_code' and rates.direction = 'outbound' and rates.prefix = bands.rating_prefix::varchar
            )
            -- A caller with no valid number could be from any origin, and a band whose hours nobody stated at any hour.
            and (bands.origin = 'invalid' or starts_with(bands.origin, rates.origin_prefix))
            and (rates.time_band = call_band or not list_contains(bands.stated_bands, rates.time_band))
    ),

    best as (
        select * from candidates
        qualify
            standing = max(standing) over (partition by class_key, band_from_ms, layer)
            and (layer = '' or priority = max(if(layer = '', null, priority)) over (partition by class_key, band_from_ms))
    )

    -- Where several rows could apply, the highest rate never overclaims.
    select
        class_key,
        layer,
        band_from_ms,
        band_until_ms,
        arg_max(rate_key, (awaits_notice, interstate_units, deck_file, deck_line, rate_key)) as rate_key
    from best
    group by class_key, layer, band_from_ms, band_until_ms, from_s
{% endmacro %}


{# A row of int_rates, chosen for a call in all of its time bands. #}
{% macro whole_call(rate_key) -%}
    { 'rate_key': {{ rate_key }}, 'band_from_ms': 0::bigint, 'band_until_ms': null::bigint }
{%- endmacro %}

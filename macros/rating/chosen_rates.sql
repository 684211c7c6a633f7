{#
    The rows of `rates` that price each of `classes`: one for each layer, time band and rate step.
    A row applies to the part of a call from `band_from_ms` until `band_until_ms`.
#}
{% macro chosen_rates(classes, rates) %}
    with bands as (
        select
            * exclude (time_band, later_bands),
            coalesce(later_bands[band_number].from_ms, 0) as band_from_ms,
            later_bands[band_number + 1].from_ms as band_until_ms,
            coalesce(later_bands[band_number].time_band, time_band) as call_band
        from (select *, unnest(range(coalesce(len(later_bands), 0) + 1)) as band_number from {{ classes }})
        where rating_prefix is not null
    ),

    stated_bands as (
        select distinct vendor, starts_on, unnest(stated_bands) as time_band from {{ ref('stg_terms') }}
    ),

    prefixes as (
        select
            tariff,
            rating_prefix,
            left(rating_prefix::varchar, unnest(range(1, strlen(rating_prefix::varchar) + 1))) as prefix
        from (select distinct tariff, rating_prefix from {{ classes }})
    ),

    matching as (
        select rates.*, prefixes.rating_prefix
        from {{ rates }} as rates
        inner join prefixes on rates.vendor = prefixes.tariff and rates.prefix = prefixes.prefix
    ),

    -- A deck with `when` is for the calls that pass each of its tests.
    passed as (
        select distinct marked.deck_marks, feeds.only_when
        from (select distinct deck_marks from {{ classes }}) as marked
        cross join {{ ref('stg_deck_feeds') }} as feeds
        where list_bool_and(list_transform(feeds.tests, lambda test: len(list_filter(
            {{ like_patterns('list_transform(test.wanted, lambda wanted: ' ~ mark('test.name', 'wanted') ~ ')') }},
            lambda pattern: len(list_filter(string_split(marked.deck_marks, chr(10)), lambda given: {{ fits('given', 'pattern') }})) > 0
        )) > 0))
    ),

    candidates as materialized (
        select
            bands.class_key,
            bands.band_from_ms,
            bands.band_until_ms,
            rates.rate_key,
            rates.layer,
            rates.priority,
            rates.from_s,
            rates.interstate_units,
            rates.deck_line,
            rates.awaited_rate_key is not null as awaits_notice,
            rates.only_when <> '' as is_for_these_calls,
            strlen(rates.prefix) as prefix_length,
            if(bands.origin = 'invalid', (rates.origin_prefix = 'invalid')::integer, strlen(rates.origin_prefix))
                as origin_length,
            rates.time_band = bands.call_band and bands.call_band <> '' as is_for_this_band
        from bands
        inner join matching as rates on bands.tariff = rates.vendor and bands.rating_prefix = rates.rating_prefix
        left join passed on bands.deck_marks = passed.deck_marks and rates.only_when = passed.only_when
        left join stated_bands as stated
            on bands.tariff = stated.vendor and bands.terms_from = stated.starts_on and rates.time_band = stated.time_band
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
            and (rates.time_band = bands.call_band or stated.time_band is null)
    ),

    best as (
        select * from candidates
        qualify rank() over (
            partition by class_key, band_from_ms, layer
            order by priority desc, is_for_these_calls desc, prefix_length desc, origin_length desc, is_for_this_band desc
        ) = 1
    ),

    top_added as (
        select class_key, band_from_ms, max(priority) as priority from candidates
        where layer <> ''
        group by all
    )

    -- Where several rows could apply, the highest rate never overclaims.
    select best.class_key, best.layer, best.band_from_ms, best.band_until_ms, best.rate_key
    from best
    left join top_added on best.class_key = top_added.class_key and best.band_from_ms = top_added.band_from_ms
    where best.layer = '' or best.priority = top_added.priority
    qualify row_number() over (
        partition by best.class_key, best.band_from_ms, best.layer, best.from_s
        order by best.awaits_notice desc, best.interstate_units desc, best.deck_line asc, best.rate_key asc
    ) = 1
{% endmacro %}


{# A row of int_rates, chosen for a call in all of its time bands. #}
{% macro whole_call(rate_key) -%}
    { 'rate_key': {{ rate_key }}, 'band_from_ms': 0::bigint, 'band_until_ms': null::bigint }
{%- endmacro %}

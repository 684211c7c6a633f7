{#
    Every column of `calls`, with its vendor's date and cycle, and its `class`: all that can decide its price, except
    for its length. The calls of a class share their `class_key`, and their price is looked up once.

    Besides its numbers and direction, a call has:
        tariff       whose decks and terms price it. That is its vendor, except in a comparison of vendors
        stamped_at   chooses its terms
        rated_at     chooses its rates and its time band
        longest_ms   the longest that either side says it lasted, or null if no seconds can be due
#}
{% macro with_rate_class(calls, calendar) %}
    with deck_tests as (
        select vendor, list_sort(list_distinct(flatten(list(list_transform(tests, lambda test: test.name))))) as names
        from {{ ref('stg_deck_feeds') }}
        where len(tests) > 0
        group by vendor
    ),

    dated as (
        select
            calls.*,
            stamped.vendor_date,
            stamped.billing_cycle,
            stamped.currency,
            stamped.terms_from,
            stamped.splits_at_bands,
            calls.longest_ms is not null or stamped.charges_attempts as needs_rate,
            coalesce(rated.rates_as_at, calls.rated_at) as rates_as_at,
            coalesce(rated.time_band, stamped.time_band) as time_band,
            rated.band_ends_at,
            case
                when calls.callee_e164 is null and strlen(calls.callee_text) between 3 and 6
                    then try_cast(calls.callee_text as bigint)
            end as short_code,
            coalesce(if(stamped.rates_on_lrn, calls.lrn_e164, null), calls.callee_e164, short_code) as rated_e164
        from {{ calls }} as calls
        left join {{ calendar }} as stamped
            on calls.tariff = stamped.vendor and {{ quarter_hour('calls.stamped_at') }} = stamped.utc_quarter
        left join {{ calendar }} as rated
            on calls.tariff = rated.vendor and {{ quarter_hour('calls.rated_at') }} = rated.utc_quarter
    ),

    band_openings as (
        select vendor, list({ 'at': began_at, 'time_band': time_band } order by began_at) as openings
        from {{ calendar }}
        where opens_band
        group by vendor
    ),

    placed as (
        select
            calls.*,
            {{ jurisdiction('calls.rated_e164', 'called', 'calling') }} as jurisdiction,
            coalesce(calls.short_code, {{ leading_digits('calls.rated_e164', 'lengths.prefix_digits') }}) as rating_prefix,
            case
                when coalesce(lengths.origin_digits, 0) = 0 then ''
                -- A North American caller also needs an area code that exists.
                when calling.area_code is not null or calls.caller_e164 not between 10000000000 and 19999999999
                    then left(calls.caller_e164::varchar, lengths.origin_digits)
                else 'invalid'
            end as origin,
            -- Our log's word comes first.
            {{ marks_in('terms.marked_columns') }} as fee_marks,
            {{ marks_in('deck_tests.names') }} as deck_marks,
            case when fee_marks is not null then list_sum(list_transform(
                terms.marked_fees,
                lambda fee: if(fee.direction = calls.direction and list_has_any(fee.marks, fee_marks), fee.fee_units, 0)
            ))::bigint end as marked_fee_units,
            -- The time bands that the call runs on into. The last increment can begin a little after the call's end.
            case when calls.band_ends_at < calls.rated_at + to_milliseconds(calls.longest_ms + 2000) then list_transform(
                list_filter(
                    band_openings.openings,
                    lambda opening: opening.at > calls.rated_at
                    and opening.at < calls.rated_at + to_milliseconds(calls.longest_ms + 2000)
                ),
                lambda opening: { 'from_ms': epoch_ms(opening.at - calls.rated_at), 'time_band': opening.time_band }
            ) end as later_bands
        from dated as calls
        left join {{ ref('int_prefix_lengths') }} as lengths
            on calls.tariff = lengths.vendor and {{ leading_digits('calls.rated_e164', 1) }} = lengths.first_digit
        left join {{ ref('nanp_area_codes') }} as called on {{ area_code('calls.rated_e164') }} = called.area_code
        left join {{ ref('nanp_area_codes') }} as calling on {{ area_code('calls.caller_e164') }} = calling.area_code
        left join {{ ref('stg_terms') }} as terms
            on calls.tariff = terms.vendor and calls.terms_from = terms.starts_on and len(terms.marked_columns) > 0
        left join deck_tests on calls.tariff = deck_tests.vendor
        left join band_openings on calls.tariff = band_openings.vendor
    )

    select
        * exclude (
            terms_from, splits_at_bands, needs_rate, rates_as_at, band_ends_at, short_code, rated_e164, rating_prefix,
            origin, time_band, fee_marks, deck_marks, marked_fee_units
        ),
        case when fee_marks is not null then array_to_string(fee_marks, chr(10)) end as marks,
        {
            'tariff': tariff,
            'terms_from': terms_from,
            'rates_as_at': rates_as_at,
            'direction': if(short_code is null, direction, 'short_code'),
            'rating_prefix': if(needs_rate, rating_prefix, null),
            'jurisdiction': jurisdiction,
            'origin': origin,
            'time_band': time_band,
            'later_bands': if(splits_at_bands, later_bands, null),
            'deck_marks': case when deck_marks is not null then array_to_string(deck_marks, chr(10)) end,
            'marked_fee_units': marked_fee_units
        } as class,
        hash(class) as class_key
    from placed
{% endmacro %}


{# What a call says in each of a list of columns, such as oli=27. `trunk` is our log's own, unless a feed carries one. #}
{% macro marks_in(names) -%}
    case when {{ names }} is not null then list_transform({{ names }}, lambda name: {{ mark(
        'name', "coalesce(calls.own_extra ->> name, calls.vendor_extra ->> name, if(name = 'trunk', calls.trunk, null))"
    ) }}) end
{%- endmacro %}


{# Of a call to `e164`. `called` and `calling` are the rows of the two area codes. The US includes its territories. #}
{% macro jurisdiction(e164, called, calling) -%}
    case
        when {{ e164 }} not between 10000000000 and 19999999999 then 'international'
        when {{ called }}.country not in ('US', 'PR', 'VI', 'GU', 'AS', 'MP') then 'international'
        when {{ called }}.state = {{ calling }}.state then 'intrastate'
        when {{ called }}.state <> {{ calling }}.state then 'interstate'
        when {{ e164 }} is not null then 'indeterminate'
    end
{%- endmacro %}


{# The area code of a North American number. For any other number it is no three-digit code. #}
{% macro area_code(e164) -%}
    ({{ e164 }} // 10000000 - 1000)
{%- endmacro %}

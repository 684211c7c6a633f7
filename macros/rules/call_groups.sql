{#
    Every group that a row of int_call_attributes belongs to, as a list of (kind, phrase, value). A null value is no
    group. `areas` is the row of int_destination_prefixes for the called area. A grouping set of int_group_days
    has only some attributes, and each `when` spares it the work for the others.

    To look for patterns by one more attribute, add it here, to those two models, and to the seed group_kinds.
#}
{% macro call_groups() -%}
    {% set groups = '::struct(kind varchar, phrase varchar, value varchar)[]' %}
    list_concat(
        case when hour_start is not null then [
            ('all', 'calls', ''),
            ('day', 'calls on {}', strftime(hour_start, '%-d %B')),
            ('hour', 'calls in the hour from {} UTC', strftime(hour_start, '%H:00 on %-d %B')),
            ('time_of_day', 'calls in the hour from {} UTC', strftime(hour_start, '%H:00')),
            ('weekend', '{} calls', if(isodow(hour_start) > 5, 'weekend', 'weekday'))
        ]{{ groups }} end,
        case when length_s is not null then [
            {% for seconds in var('pattern_lengths_s') -%}
            ('length', if(length_s < {{ seconds }}, 'calls of up to {{ seconds }} s', 'calls of over {{ seconds }} s'), ''),
            {% endfor -%}
        ]{{ groups }} end,
        case when coalesce(own_feed, vendor_feed) is not null then [
            ('status', 'calls with the status {} in our log', own_status),
            ('trunk', 'calls on the trunk {}', trunk),
            ('log', 'calls in our log {}', own_feed),
            ('cdr_feed', 'CDRs of the feed {}', vendor_feed)
        ]{{ groups }} end,
        case when direction is not null then [
            ('direction', '{} calls', direction),
            ('jurisdiction', '{} calls', replace(jurisdiction, 'indeterminate', 'indeterminate-jurisdiction')),
            ('origin', 'calls from {}', origin),
            ('destination', 'calls to {}', areas.destination),
            ('area', 'calls to {}', '+' || called_area),
            ('deck_row', 'calls on deck row {}', prefix),
            (
                'similar', 'calls to {}',
                '+' || called_area || ' (deck row ' || prefix || ' ' || concat_ws(' ', jurisdiction, direction) || ') from '
                || origin
            )
        ]{{ groups }} end,
        case when callee_e164 is not null or callee_text is not null
            then [('callee', 'calls to {}', coalesce('+' || callee_e164, callee_text))]{{ groups }}
        end,
        case when caller_e164 is not null then [('caller', 'calls from {}', '+' || caller_e164)]{{ groups }} end,
        {{ carried_groups('own_extra', 'our log') }},
        {{ carried_groups('vendor_extra', 'the CDR') }}
    )
{%- endmacro %}


{% macro carried_groups(extra, side) -%}
    list_transform(json_keys({{ extra }}), lambda name: {
        'kind': 'column', 'phrase': 'calls with ' || name || ' {} in {{ side }}', 'value': {{ extra }} ->> name
    })
{%- endmacro %}


{# One row for each row of `calls` and each group that it belongs to, with the given columns. #}
{% macro in_groups(calls, columns, destinations) %}
    select *, hash(kind, phrase, value) as group_key
    from (
        select {{ columns }}, unnest({{ call_groups() }}, recursive := true)
        from {{ calls }} as calls
        left join {{ destinations }} as areas on calls.called_area = areas.digits
    )
    where value is not null
{% endmacro %}

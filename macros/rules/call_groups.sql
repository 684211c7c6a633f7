{#
    Every group that a row of int_call_attributes belongs to, as a list of (kind, phrase, value). A null value is no
    group. To look for patterns by one more attribute, add it here, to that model, to a grouping set in int_group_days,
    and to the seed group_kinds. `areas` is the row of int_destination_prefixes for the called area.
#}
{% macro call_groups() -%}
    [
        ('all', 'calls', if(hour_start is null, null, '')),
        ('day', 'calls on {}', strftime(hour_start, '%-d %B')),
        ('hour', 'calls in the hour from {} UTC', strftime(hour_start, '%H:00 on %-d %B')),
        ('time_of_day', 'calls in the hour from {} UTC', strftime(hour_start, '%H:00')),
        ('weekend', '{} calls', case when isodow(hour_start) > 5 then 'weekend' when isodow(hour_start) > 0 then 'weekday' end),
        ('direction', '{} calls', direction),
        ('jurisdiction', '{} calls', jurisdiction),
        ('origin', 'calls from {}', origin),
        ('destination', 'calls to {}', areas.destination),
        ('area', 'calls to {}', '+' || called_area),
        ('deck_row', 'calls on deck row {}', prefix),
        ('similar', 'calls to {}', '+' || called_area || ' (deck row ' || prefix || ' ' || coalesce(jurisdiction || ' ', '')
            || direction || ') from ' || origin),
        ('callee', 'calls to {}', coalesce('+' || callee_e164, callee_text)),
        ('caller', 'calls from {}', '+' || caller_e164),
        ('status', 'calls with the status {} in our log', own_status),
        ('trunk', 'calls on the trunk {}', trunk),
        ('log', 'calls in our log {}', own_feed),
        ('cdr_feed', 'CDRs of the feed {}', vendor_feed)
        {%- for seconds in var('pattern_lengths_s') %},
        (
            'length', if(length_s < {{ seconds }}, 'calls of up to', 'calls of over') || ' {{ seconds }} s',
            if(length_s is null, null, '')
        )
        {%- endfor %}
    ]::struct(kind varchar, phrase varchar, value varchar)[]
    || {{ carried_groups('own_extra', 'our log') }} || {{ carried_groups('vendor_extra', 'the CDR') }}
{%- endmacro %}


{% macro carried_groups(extra, side) -%}
    coalesce(list_transform(json_keys({{ extra }}), lambda name: {
        'kind': 'column', 'phrase': 'calls with ' || name || ' {} in {{ side }}', 'value': {{ extra }} ->> name
    }), [])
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

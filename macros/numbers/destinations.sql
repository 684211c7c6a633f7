{# A number's first digits, as an integer. Most numbers have eleven, and are spared the trip through text. #}
{% macro leading_digits(e164, count) -%}
    coalesce(
        case when {{ e164 }} between 10000000000 and 99999999999 then {{ e164 }} // {{ e164_power('11 - ' ~ count) }} end,
        left({{ e164 }}::varchar, {{ count }})::bigint
    )
{%- endmacro %}


{# Every column of `calls`, plus the destination of its called number. Seven digits outrank four. #}
{% macro with_destination_number(calls, prefixes) %}
    select calls.*, coalesce(by_seven.destination_number, by_four.destination_number) as destination_number
    from {{ calls }} as calls
    left join {{ prefixes }} as by_four on {{ leading_digits('calls.callee_e164', 4) }} = by_four.digits
    left join {{ prefixes }} as by_seven on {{ leading_digits('calls.callee_e164', 7) }} = by_seven.digits
{% endmacro %}


{# Every column of `numbered`, with the destination's name in place of its number. #}
{% macro with_destination_name(numbered, prefixes) %}
    select numbered.* exclude (destination_number), coalesce(names.destination, 'Other numbers') as destination
    from {{ numbered }} as numbered
    left join (select distinct destination_number, destination from {{ prefixes }}) as names
        on numbered.destination_number = names.destination_number
{% endmacro %}

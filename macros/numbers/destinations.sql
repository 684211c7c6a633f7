{# Every column of `calls`, plus the destination of its called number. Seven digits outrank four. #}
{% macro with_destination_number(calls, prefixes) %}
    select calls.*, coalesce(by_seven.destination_number, by_four.destination_number) as destination_number
    from (select *, callee_e164::varchar as dialled_digits from {{ calls }}) as calls
    left join {{ prefixes }} as by_four on left(calls.dialled_digits, 4) = by_four.digits
    left join {{ prefixes }} as by_seven on left(calls.dialled_digits, 7) = by_seven.digits
{% endmacro %}


{# Every column of `numbered`, with the destination's name in place of its number. #}
{% macro with_destination_name(numbered, prefixes) %}
    select numbered.* exclude (destination_number), coalesce(names.destination, 'Other numbers') as destination
    from {{ numbered }} as numbered
    left join (select distinct destination_number, destination from {{ prefixes }}) as names
        on numbered.destination_number = names.destination_number
{% endmacro %}

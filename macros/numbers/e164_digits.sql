{# The steps of with_e164() that work on a number held as an integer and a count of digits. #}

{#
  One row of two bit strings, which are looked up far faster than a table is joined. Each has 20 bits for
  every value of a number's first three digits, which always settle its dialling code.
  `e164_possible_lengths` marks how many digits the number may have in all.
  `e164_zero_places` marks the place after the code, where a trunk zero does not belong.
#}
{% macro e164_lengths() %}
    select
        bitstring_agg(head * 20 + code_length + national_length, 0, 19999) as e164_possible_lengths,
        bitstring_agg(if(drops_leading_zero, head * 20 + code_length + 1, null), 0, 19999) as e164_zero_places
    from (
        select
            heads.head,
            codes.drops_leading_zero,
            strlen(codes.dialling_code::varchar) as code_length,
            unnest(string_split(codes.national_lengths, ' '))::int as national_length
        from range(100, 1000) as heads (head)
        inner join {{ ref('dialling_codes') }} as codes
            on codes.dialling_code = heads.head // 100
            or codes.dialling_code = heads.head // 10
            or codes.dialling_code = heads.head
    )
{% endmacro %}

{# Ten to the power of 0 to 18, exactly; null for any other. #}
{% macro e164_power(exponent) -%}
[{% for power in range(19) %}{{ 10 ** power }}, {% endfor %}][greatest({{ exponent }} + 1, 0)]
{%- endmacro %}

{# Whether one of the 20 bits that belong to a number's first three digits is set. #}
{% macro e164_bit(bits, number, length, place) -%}
get_bit({{ bits }}, ({{ number }} // {{ e164_power(length ~ ' - 3') }} % 1000 * 20 + ({{ place }}) % 20)::int) = 1
{%- endmacro %}

{# Whether a number that begins with its dialling code has a possible length. #}
{% macro e164_is_possible(number, length) -%}
{{ e164_bit('e164_possible_lengths', number, length, length) }}
{%- endmacro %}

{# Whether a national number has the first digit and the length of an ordinary number. #}
{% macro e164_is_usual(national, length) -%}
list_contains(e164_usual_shapes, {{ national }} // {{ e164_power(length ~ ' - 1') }} * 100 + {{ length }})
{%- endmacro %}

{# A national number behind the home country's dialling code. #}
{% macro e164_at_home(national, length) -%}
e164_home_code * {{ e164_power(length) }} + {{ national }}
{%- endmacro %}

{% macro e164_is_possible_at_home(national, length) -%}
case when {{ length }} <= 14 then
    {{ e164_is_possible('(' ~ e164_at_home(national, length) ~ ')', length ~ ' + strlen(e164_home_code::varchar)') }}
end
{%- endmacro %}

{#
  An international number if its length is possible, less the trunk zero of +44 020…. Italy's zero stays.
  North American numbers have one length and no such zero, so they need no look-up.
#}
{% macro e164_abroad(number, length) -%}
case
    when {{ length }} = 11 and {{ number }} between 10000000000 and 19999999999 then {{ number }}
    {%- for place in (3, 4) %}
    {%- set rest = e164_power(length ~ ' - ' ~ place) %}
    when
        {{ number }} // {{ rest }} % 10 = 0
        and {{ e164_bit('e164_zero_places', number, length, place) }}
        and {{ e164_bit('e164_possible_lengths', number, length, length ~ ' - 1') }}
        then {{ number }} // {{ rest }} // 10 * {{ rest }} + {{ number }} % {{ rest }}
    {%- endfor %}
    when {{ e164_is_possible(number, length) }} then {{ number }}
end
{%- endmacro %}

{#
  How many digits follow the home country's own international prefix, such as Australia's 0011 or Russia's 810.
  It counts only if a possible number follows: from Australia, 0014155550123 is 00 and a US number, not 0014.
#}
{% macro e164_length_after_own_prefix(n) -%}
{%- set rest_length = n ~ '_length - strlen(own)' -%}
{{ n }}_length - strlen(list_filter(
    list_filter(e164_own_prefixes, lambda own: starts_with({{ n }}_text, own)),
    lambda own: {{ rest_length }} >= 7 and {{ e164_is_possible('(' ~ n ~ '_value % ' ~ e164_power(rest_length) ~ ')', rest_length) }}
)[1])
{%- endmacro %}

{# Money and rates as a person writes them, without the trailing zeros. #}
{% macro as_text(amount) -%}
    regexp_replace(({{ amount }})::varchar, '(\.\d\d\d*?)0+$', '\1')
{%- endmacro %}


{% macro counted(number, noun) -%}
    (format('{:,}', ({{ number }})::bigint) || if({{ number }} = 1, ' {{ noun }}', ' {{ noun }}s'))
{%- endmacro %}

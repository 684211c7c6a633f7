{# Money and rates as a person writes them, without the trailing zeros. #}
{% macro as_text(amount) -%}
    regexp_replace(({{ amount }})::varchar, '(\.\d\d\d*?)0+$', '\1')
{%- endmacro %}


{# A quantity, with no more decimals than it needs. #}
{% macro as_figure(quantity) -%}
    regexp_replace(({{ quantity }})::decimal(38, 6)::varchar, '\.?0+$', '')
{%- endmacro %}


{% macro counted(number, noun) -%}
    (format('{:,}', ({{ number }})::bigint) || if({{ number }} = 1, ' {{ noun }}', ' {{ noun }}s'))
{%- endmacro %}


{# A stretch of UTC time. One with no beginning or no end is given by the other. #}
{% macro time_span(from_at, until_at) -%}
    case
        when {{ from_at }} < '1901-01-01' and {{ until_at }} >= '9999-01-01' then 'any time'
        when {{ from_at }} < '1901-01-01' then 'the time before ' || strftime({{ until_at }}, '%Y-%m-%d %H:%M UTC')
        when {{ until_at }} >= '9999-01-01' then 'the time after ' || strftime({{ from_at }}, '%Y-%m-%d %H:%M UTC')
        else strftime({{ from_at }}, '%Y-%m-%d %H:%M') || ' to ' || strftime({{ until_at }}, '%Y-%m-%d %H:%M UTC')
    end
{%- endmacro %}


{# A list of a low and a high figure, such as "0.007 to 0.012", or one figure where they look the same. #}
{% macro range_text(figures) -%}
    array_to_string(list_transform(
        list_sort(list_distinct(list_transform({{ figures }}, lambda figure: printf('%.3g', figure::double)::double))),
        lambda figure: regexp_replace(figure::decimal(38, 8)::varchar, '\.?0+$', '')
    ), ' to ')
{%- endmacro %}


{# Whether a list of a low and a high figure is one figure, apart from rounding. #}
{% macro is_narrow(figures) -%}
    (({{ figures }})[1] >= ({{ figures }})[2] * 0.97)
{%- endmacro %}

{# A price of a deck row in ten-billionths, with its feed's percent added. A remainder rounds up. #}
{% macro deck_units(price) -%}
    case
        when percent = 0 then {{ rate_units(price) }}
        else (({{ rate_units(price) }}::hugeint * (1000000 + (percent * 10000)::integer) + 999999) // 1000000)::bigint
    end
{%- endmacro %}


{# The same price as the deck lists it. #}
{% macro without_percent(units, percent='percent') -%}
    ({{ units }}::hugeint * 1000000 // nullif(1000000 + ({{ percent }} * 10000)::integer, 0))::bigint
{%- endmacro %}


{% macro rate_for(jurisdiction, rates) -%}
    case {{ jurisdiction }}
        when 'interstate' then {{ rates }}.interstate_units
        when 'intrastate' then {{ rates }}.intrastate_units
        when 'indeterminate' then {{ rates }}.indeterminate_units
        else {{ rates }}.international_units
    end
{%- endmacro %}


{# When a rate begins or ends, with the file that says so and the day on which it gave notice. #}
{% macro moment(at, batch_id, notified_on) -%}
    { 'at': ({{ at }})::timestamp, 'batch_id': ({{ batch_id }})::integer, 'notified_on': ({{ notified_on }})::date }
{%- endmacro %}


{# The key of a rate that is made from several rows. #}
{% macro derived_key(parts) -%}
    (hash({{ parts }}) >> 1)::bigint
{%- endmacro %}


{# A destination's name without its case and spaces, since a deck and its code list seldom agree on those. #}
{% macro plain_name(name) -%}
    replace(lower({{ name }}), ' ', '')
{%- endmacro %}


{# A time band's name without its case, spaces and punctuation. #}
{% macro band_name(name) -%}
    regexp_replace(lower({{ name }}), '[^\pL\pN]', '', 'g')
{%- endmacro %}


{# A row of a deck, as a person would cite it. #}
{% macro deck_place(file, sheet, line) -%}
    ('line ' || {{ line }} || ' of ' || {{ file }} || coalesce(', sheet ' || {{ sheet }}, ''))
{%- endmacro %}

{# Whether text names an id as a whole: INV-1 is not named by INV-10 or INV-1-2. #}
{% macro names_id(text, id) -%}
    coalesce(regexp_matches(
        lower({{ text }}),
        '(^|[^a-z0-9])' || regexp_escape(lower({{ id }})) || '($|[^a-z0-9./_-]|[./_-]($|[^a-z0-9]))'
    ), false)
{%- endmacro %}

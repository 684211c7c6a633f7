{#
    ref(), with the days that the reader's folder gives it. docs/architecture.md has the table.

    In a daily phase, a partitioned parent is a view of just this run's days, or of all the days in their windows.
    `days='this_run'` or `days='nearby'` asks for the one that is not the phase's default.
    `days='all'` is for a table with a dated scope, where the reader needs a vendor's rows of every date.
#}
{% macro ref() %}
    {% set days = kwargs.pop('days', none) %}
    {% set relation = builtins.ref(*varargs, **kwargs).include(database=false) %}
    {% set phase = daily_phase(model) %}
    {% set days_model = {
        'match': 'int_days_to_match', 'summarise': 'int_days_to_match', 'diagnose': 'int_days_to_diagnose'
    }.get(phase) %}
    {% if not phase or model.name == days_model %}
        {{ return(relation) }}
    {% endif %}

    {% if not execute %}
        {# A model waits until its phase's days have their windows. #}
        {% if days_model and model.resource_type == 'model' %}
            {% do builtins.ref(days_model) %}
        {% endif %}
        {{ return(relation) }}
    {% endif %}

    {# A unit test has no graph, and its parents are its own rows. #}
    {% set parent = graph.get('nodes', {}).get('model.reconciler.' ~ relation.identifier) %}
    {% if not parent or parent.config.materialized != 'partitioned' or days == 'all' %}
        {{ return(relation) }}
    {% elif daily_phase(parent) == 'tariffs' and phase != 'tariffs' %}
        {{ return(relation) }}
    {% endif %}
    {% set by_default = 'nearby' if phase in ('clock', 'match') and daily_phase(parent) != phase else 'this_run' %}
    {{ return(relation.replace_path(schema=phase ~ '_' ~ (days or by_default))) }}
{% endmacro %}


{% macro daily_phase(node) %}
    {% for phase in ['tariffs', 'clean', 'clock', 'match', 'summarise', 'diagnose'] %}
        {% if '_' ~ phase ~ '/' in node.original_file_path | replace('\\', '/') %}
            {{ return(phase) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# Without the database's name, compiled SQL runs in any database that has the schema. #}
{% macro source(source_name, table_name) %}
    {% set relation = builtins.source(source_name, table_name).include(database=false) %}
    {% set is_of_due_vendors = table_name in ('rate_deck', 'destination_codes') and daily_phase(model) == 'tariffs' %}
    {{ return(relation.replace_path(schema='tariffs_this_run') if is_of_due_vendors else relation) }}
{% endmacro %}


{# Marts go in the default schema, where BI tools look first. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}

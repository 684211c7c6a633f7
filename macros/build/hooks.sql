{# The functions called here are Python, in src/reconciler/build/plugin.py. #}

{% macro load_workspace() %}
    {% if flags.WHICH in ('build', 'run') %}
        select reconciler_prepare({{ flags.FULL_REFRESH | default(false, true) }}, {{ flags.EMPTY | default(false, true) }})
    {% endif %}
{% endmacro %}


{# Marts are published only by a build in which every model and data test ran and passed. #}
{% macro publish_marts(results) %}
    {% if execute and flags.WHICH == 'build' and not flags.EMPTY %}
        {% set passed = results | selectattr('status', 'in', ['success', 'pass', 'warn']) | map(attribute='node.unique_id') | list %}
        {% set failed = results | selectattr('status', 'in', ['error', 'fail']) | map(attribute='node.name') | list %}
        {% set not_run = graph.nodes.values()
            | selectattr('resource_type', 'in', ['model', 'seed', 'test'])
            | rejectattr('config.materialized', 'eq', 'ephemeral')
            | rejectattr('unique_id', 'in', passed) | list %}
        {% if failed %}
            select reconciler_record_failure('{{ failed | join(", ") | replace("'", "''") }}');
        {% elif not_run %}
            {% do log('Not published: ' ~ not_run | length ~ ' models and tests did not run.', info=true) %}
        {% else %}
            select reconciler_publish('{{ tojson(described_marts()) | replace("'", "''") }}');
        {% endif %}
        select reconciler_finish()
    {% endif %}
{% endmacro %}


{# The published marts carry their descriptions as comments. The working database needs none, so persist_docs is off. #}
{% macro described_marts() %}
    {% set marts = {} %}
    {% for mart in graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | selectattr('schema', 'eq', 'main') %}
        {% do marts.update({mart.alias: {'description': mart.description, 'columns': mart.columns}}) %}
    {% endfor %}
    {{ return(marts) }}
{% endmacro %}


{# Marts go in the default schema, where BI tools look first. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}

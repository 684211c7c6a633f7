{# A table in the scratch database. Nothing reads that during a build, so dbt's slower swap of tables is not needed. #}
{% materialization working_table, adapter='duckdb' %}
    {% set table = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.is_view %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}

    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}
        create or replace table {{ table }} as {{ sql }}
    {% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}

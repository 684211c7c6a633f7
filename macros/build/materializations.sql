{# The `reconciler_` functions are Python, in src/reconciler/build/plugin.py. #}

{# A table in the scratch database. Nothing reads that during a build, so dbt's slower swap of tables is not needed. #}
{% materialization working_table, adapter='duckdb' %}
    {{ return(make_relation('table')) }}
{% endmaterialization %}


{# A working table that gives each `vendor` and `day` of its phase its window: `reads_from` to `reads_until`. #}
{% materialization phase_days, adapter='duckdb' %}
    {{ return(make_relation('table')) }}
{% endmaterialization %}


{#
    Incremental by `vendor` and `day`. The rows of this run's days go to new Parquet files, and any others are left out.
    The relation is a view of all days.

    These keys of `meta` change only its speed:
        is_searched  people look for single rows in it
        scope        later phases hash its rows, as they do those of other tables: src/reconciler/build/scopes.py
        timed_by     the column of a cleaned row's time, where each row follows from its own file alone. Later phases
                     then see, and depend on, only the rows in their window and not those of whole days
#}
{% materialization partitioned, adapter='duckdb' %}
    {{ return(make_relation('view')) }}
{% endmaterialization %}


{% macro make_relation(type) %}
    {% set hooks = [] %}
    {% for hook in pre_hooks %}
        {% do hooks.append(render(hook.sql)) %}
    {% endfor %}
    {% set bindings = [model.unique_id, sql, hooks | join(';')] %}
    {% set _, cursor = adapter.add_query('select reconciler_make(?, ?, ?)', auto_begin=false, bindings=bindings) %}
    {% set problem = cursor.fetchall()[0][0] %}
    {% if problem %}
        {% do exceptions.raise_database_error(problem) %}
    {% endif %}
    {% do store_raw_result('main', 'OK', code=none, rows_affected=none) %}
    {% if post_hooks %}
        {{ run_hooks(post_hooks) }}
        {% do adapter.commit() %}
    {% endif %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}


{# Publishes the marts if every model and test passed, and otherwise says that it has not. #}
{% macro finish_build(results) %}
    {% if execute %}
        {% set statuses = {} %}
        {% for result in results %}
            {% do statuses.update({result.node.unique_id: result.status | string}) %}
        {% endfor %}
        select reconciler_finish('{{ tojson(statuses) | replace("'", "''") }}')
    {% endif %}
{% endmacro %}

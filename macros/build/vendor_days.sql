{#
    Keeps a model's rows between builds, as one immutable Parquet file per `vendor` and `day`.

    The model selects only the vendor-days that its stage (`clean`, `reconcile` or `judge`) is rebuilding.
    The relation is a view of all days, old and new, with two more columns that prune whole files:
        is_rebuilt  this build wrote the row
        is_nearby   reconciling the rebuilt days may need the row

    Where days are big, a model whose meta says `is_heavy` runs once for each, and both columns narrow to that day.
    Its hash tables are then smaller, and its rows need no sorting into files.
#}
{% materialization vendor_days, adapter='duckdb' %}
    {% set view = this.incorporate(type='view') %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and not existing.is_view %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}

    {% set meta = config.get('meta') %}
    {% set model_and_stage = "'" ~ this.identifier ~ "', '" ~ meta['stage'] ~ "'" %}
    {% set targets = run_query(
        'select reconciler_targets(' ~ model_and_stage ~ ', ' ~ meta.get('is_heavy', false) ~ ')'
    )[0][0] %}
    {% for vendor_day, target in fromjson(targets) %}
        {% call statement('main') %}
            set variable written = {{ vendor_day or 'null' }};
            copy (
                select * from (
                    {{ sql }}
                ) where build.is_written(vendor, day)
            ) to {{ target }} (
                format parquet,
                {{ 'write_empty_file false' if vendor_day else 'partition_by (day, vendor), write_partition_columns' }},
                -- Small pages let a look-up skip most of a file.
                parquet_version v2, data_page_size_limit 65536
            );
            reset variable written
        {% endcall %}
    {% endfor %}

    {# The columns of a model that wrote no file still have to be known. #}
    {% call statement('describe', fetch_result=true) %}
        select string_agg('null::' || column_type || ' as "' || column_name || '"', ', ')
        from (describe {{ sql }}
        )
    {% endcall %}
    {% set columns = load_result('describe').table[0][0] | replace("'", "''") %}
    {% set all_days = run_query('select reconciler_all_days(' ~ model_and_stage ~ ", '" ~ columns ~ "')")[0][0] %}
    {% call statement('view') %}
        create or replace view {{ view }} as {{ all_days }}
    {% endcall %}

    {% do adapter.commit() %}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}

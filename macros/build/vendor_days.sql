{#
    Keeps a model's rows between builds, as one immutable Parquet file per `vendor` and `day`.

    The model selects only the vendor-days that its stage (`clean` or `reconcile`) is rebuilding.
    The relation is a view of all days, old and new, with two more columns that prune whole files:
        is_rebuilt  this build wrote the row
        is_nearby   the row is within two days of one that this build reconciles
#}
{% materialization vendor_days, adapter='duckdb' %}
    {% set view = this.incorporate(type='view') %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and not existing.is_view %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}

    {% set folder = run_query("select reconciler_new_folder('" ~ this.identifier ~ "')")[0][0] %}
    {% call statement('main') %}
        copy (
            {{ sql }}
        ) to {{ folder }} (
            format parquet, partition_by (day, vendor), write_partition_columns true,
            -- Small pages let a look-up skip most of a file.
            parquet_version v2, data_page_size_limit 65536
        )
    {% endcall %}

    {# The columns of a model that wrote no file still have to be known. #}
    {% call statement('describe', fetch_result=true) %}
        select string_agg('null::' || column_type || ' as "' || column_name || '"', ', ')
        from (describe {{ sql }}
        )
    {% endcall %}
    {% set columns = load_result('describe').table[0][0] | replace("'", "''") %}
    {% set stage = config.get('meta')['stage'] %}
    {% set all_days = run_query(
        "select reconciler_all_days('" ~ this.identifier ~ "', '" ~ stage ~ "', '" ~ columns ~ "')"
    )[0][0] %}
    {% call statement('view') %}
        create or replace view {{ view }} as {{ all_days }}
    {% endcall %}

    {% do adapter.commit() %}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}

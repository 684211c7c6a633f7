{#
    Keeps a model's rows between builds, as immutable Parquet files by `vendor` and `day`.

    The model selects only the vendor-days that its stage (`clean`, `reconcile` or `judge`) is rebuilding.
    The relation is a view of all days, old and new, with two more columns that prune whole files:
        is_rebuilt  this build wrote the row
        is_nearby   reconciling the rebuilt days may need the row

    Three more keys of `meta` change only its speed:
        is_heavy     each big vendor-day gets a query of its own, in which both columns narrow to that day.
                     Its hash tables are then smaller, and its rows need no sorting into files
        split_by     columns whose values each get a file. Later models are quicker on long runs of like rows
        is_searched  people look for single rows in it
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
    {% set folders = ['day', 'vendor'] + meta.get('split_by', []) %}
    {% for written, path, only_vendor in fromjson(targets) %}
        {% call statement('main') %}
            set variable written = {{ written }};
            copy (
                -- An enum is written many times faster than text, and is read back as text.
                select * {% if only_vendor %} replace ({{ only_vendor }}::enum({{ only_vendor }}) as vendor) {% endif %}
                from (
                    {{ sql }}
                ) where build.is_written(vendor, day)
            ) to {{ path }} (
                format parquet,
                {% if only_vendor %}
                    write_empty_file false,
                {% else %}
                    partition_by ({{ folders | join(', ') }}), write_partition_columns, overwrite_or_ignore,
                {% endif %}
                -- Small pages and Bloom filters let a look-up skip most of a file.
                {{ 'data_page_size_limit 65536' if meta.get('is_searched') else 'write_bloom_filter false' }},
                parquet_version v2, dictionary_size_limit 2048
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

{# No two rows share this row key. Keys come in runs, so a bit for each is far cheaper than grouping by them. #}
{% test unique_key(model, column) %}
    select {{ column }} >> 16 << 16 as keys_from
    from {{ model }}
    where {{ column }} is not null
    group by all
    having count(*) > bit_count(bitstring_agg(({{ column }} & 65535)::integer, 0, 65535))
{% endtest %}

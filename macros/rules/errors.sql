{# One key for a type and subtype, since a join on a null subtype finds nothing. #}
{% macro error_type_id() -%}
    concat_ws('/', error_type, error_subtype)
{%- endmacro %}


{# How a CDR differs from our log, by the cause of the seconds that are not due. The other difference is 'price'. #}
{% macro difference_of(seconds_cause) -%}
    case {{ seconds_cause }}
        when 'phantom_call' then 'unlogged'
        when 'duplicate_charge' then 'repeated'
        when 'unanswered_billed' then 'unanswered'
        else 'seconds'
    end
{%- endmacro %}


{# A finding or a question groups many errors, and shows these details of the largest one. #}
{% macro error_to_show() -%}
    {
        'amount': amount::decimal(38, 8), 'error_id': error_id, 'doubt_type': doubt_type, 'hold_detail': hold_detail,
        'proof': proof, 'evidence': evidence, 'pattern': pattern
    }
{%- endmacro %}

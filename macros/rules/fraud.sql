{# The ten thousand numbers around one, such as +2327612xxxx. #}
{% macro number_range(e164) -%}
    ('+' || {{ e164 }} // 10000 || 'xxxx')
{%- endmacro %}


{# One share exceeds another by `excess_share`, and by four standard errors, so that a few calls cannot do it by luck. #}
{% macro share_stands_out(hits, tries, usual_hits, usual_tries) -%}
    {% set pooled = '(' ~ hits ~ ' + ' ~ usual_hits ~ ') / (' ~ tries ~ ' + ' ~ usual_tries ~ ')' %}
    case
        when {{ tries }} = 0 or {{ usual_tries }} = 0 then false
        else {{ hits }} / {{ tries }} - {{ usual_hits }} / {{ usual_tries }} >= greatest(
            excess_share, 4 * sqrt({{ pooled }} * (1 - {{ pooled }}) * (1 / {{ tries }} + 1 / {{ usual_tries }}))
        )
    end
{%- endmacro %}

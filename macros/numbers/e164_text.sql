{# The steps of with_e164() that work on text. #}

{# The number without its wrapping and punctuation. Letters, # and * stay, as technical prefixes have them. #}
{% macro e164_clean(written) -%}
case
    when {{ written }} like '(___) ___-____' and regexp_full_match({{ written }}, '[0-9() -]*')
        then concat(substr({{ written }}, 2, 3), substr({{ written }}, 7, 3), substr({{ written }}, 11))
    when {{ written }} is null or regexp_full_match({{ written }}, '[0-9+#*]*') then {{ written }}
    {#- "Alice 2" <sip:+12125550123@host;user=phone>;tag=1 #}
    {%- set text %}regexp_replace({{ written }}, '(?i)^(?:.*<|\s*(?:sips?|tel):)(?:(?:sips?|tel):)?', ''){% endset %}
    {%- set text %}replace(replace(replace({{ text }}, '%2B', '+'), '%2b', '+'), '%23', '#'){% endset %}
    {#- A host, parameters, an extension, or the .0 of a number that a spreadsheet took for an amount. #}
    {%- set text %}regexp_replace({{ text }}, '(?i)(\d)\s*(?:[@;>].*|,?\s*(?:x|ext\.?|extension)\s*\d+\s*|\.0\s*)$', '\1'){% endset %}
    {#- A spreadsheet's 1.21256E+10 has lost digits for good. A cast would read it, and 0x1F or 1_000 too. #}
    {%- set text %}regexp_replace({{ text }}, '(?i)^[\s''+]*\d[\d.,]*[ebx_].*', ''){% endset %}
    {#- +44 (0)20 7946 0123 #}
    {%- set text %}regexp_replace({{ text }}, '^([^1-9]*[1-9][\d\s.-]*)\(0\)', '\1'){% endset %}
    else regexp_replace({{ text }}, '[\s\pZ\p{Pd}\p{Cf}()./''"=]', '', 'g')
end
{%- endmacro %}

{#
  The number without the longest of `strip_prefixes` that it begins with. A prefix of digits alone may
  also be how a number begins, so it goes only if a number is left and the whole is no national number.
#}
{% macro e164_strip_prefix(cleaned) -%}
{%- set rest = 'substr(' ~ cleaned ~ ', strlen(prefix) + 1)' -%}
case
    when {{ cleaned }} is null or strip_prefixes is null or len(strip_prefixes) = 0 then {{ cleaned }}
    -- The usual case needs no search.
    when
        len(strip_prefixes) = 1 and ends_with(strip_prefixes[1], '#') and starts_with({{ cleaned }}, strip_prefixes[1])
        then substr({{ cleaned }}, strlen(strip_prefixes[1]) + 1)
    else substr({{ cleaned }}, 1 + coalesce(list_max(list_transform(
        strip_prefixes,
        lambda prefix: case
            when not starts_with({{ cleaned }}, prefix) then 0
            when not regexp_full_match(prefix, '\d+') then strlen(prefix)
            when {{ e164_text_is_usual(cleaned) }} then 0
            when
                {{ e164_text_is_usual(rest) }}
                or strlen({{ rest }}) >= 9 and (
                    {{ rest }}[1] in ('+', '0')
                    or {{ e164_is_possible('try_cast(' ~ rest ~ ' as bigint)', 'strlen(' ~ rest ~ ')') }}
                )
                or len(list_filter(e164_own_prefixes, lambda own: starts_with({{ rest }}, own))) > 0
                and strlen({{ rest }}) >= 12
                then strlen(prefix)
        end
    )), 0))
end
{%- endmacro %}

{# Whether the digits are an ordinary national number, with or without the trunk prefix. #}
{% macro e164_text_is_usual(digits) -%}
case
    when starts_with({{ digits }}, e164_trunk_prefix) then list_contains(
        e164_usual_shapes,
        (ascii(substr({{ digits }}, strlen(e164_trunk_prefix) + 1)) - ascii('0')) * 100
        + strlen({{ digits }}) - strlen(e164_trunk_prefix)
    )
    when not e164_has_open_lengths
        then list_contains(e164_usual_shapes, (ascii({{ digits }}) - ascii('0')) * 100 + strlen({{ digits }}))
end
{%- endmacro %}

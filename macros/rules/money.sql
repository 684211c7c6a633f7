{# The first increment, then whole next increments. A next increment of 0 is a price per call. No talk bills nothing. #}
{% macro billable_seconds(talk_ms, first_s, next_s) -%}
    case
        when ({{ talk_ms }}) <= 0 then 0
        when ({{ talk_ms }}) <= {{ first_s }} * 1000 or {{ next_s }} = 0 and ({{ talk_ms }}) > 0 then {{ first_s }}
        else {{ first_s }} + (({{ talk_ms }}) - {{ first_s }} * 1000 + {{ next_s }} * 1000 - 1) // ({{ next_s }} * 1000) * {{ next_s }}
    end
{%- endmacro %}


{# What our talk time bills by the contract. #}
{% macro own_seconds(talk_ms) -%}
    case
        when {{ talk_ms }} < free_under_ms then 0
        else {{ billable_seconds(talk_ms ~ ' - fraction_ms', 'first_increment_s', 'next_increment_s') }}
    end
{%- endmacro %}


{# Talk time in whole seconds by the contract, or these other seconds where it is unknown. #}
{% macro whole_seconds(talk_ms, otherwise) -%}
    greatest(coalesce(({{ talk_ms }} - fraction_ms + 999) // 1000, {{ otherwise }}), 1)
{%- endmacro %}


{# The most that any usual increments, up to 90/60, could make of these seconds. #}
{% macro longest_billing(seconds) -%}
    greatest({{ seconds }} + 60, 90)
{%- endmacro %}


{# A minimum duration lengthens the first increment, to what a call of that length would bill. #}
{% macro first_increment(first_s, next_s, minimum_s) -%}
    case
        when {{ minimum_s }} > {{ first_s }} then {{ billable_seconds(minimum_s ~ ' * 1000', first_s, next_s) }}
        else {{ first_s }}
    end
{%- endmacro %}


{#
    DuckDB divides decimals in floating point, so a charge is worked out in integers. A rate a minute
    is counted in ten-billionths; times seconds, that makes ticks, of which 600 billion are one unit of currency.
#}
{% macro rate_units(rate) -%}
    ({{ rate }}::decimal(28, 10) * 10000000000)::bigint
{%- endmacro %}


{% macro rate_of(units) -%}
    ({{ units }}::decimal(18, 0) * 0.0000000001)::decimal(18, 10)
{%- endmacro %}


{# Ticks as money, rounded once. Dividing in 128 bits is slow, and only a charge of many millions needs it. #}
{% macro rounded_charge(ticks, decimals='decimals', rounding='rounding') -%}
    {% set steps = '[100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1][' ~ decimals ~ ' + 1]::bigint' %}
    {% set raised %}
        (({{ ticks }}) + case {{ rounding }} when 'up' then 6000 * {{ steps }} - 1 when 'half_up' then 3000 * {{ steps }} else 0 end)
    {% endset %}
    (
        coalesce(try_cast({{ raised }} as bigint) // (6000 * {{ steps }}), ({{ raised }} // (6000 * {{ steps }}))::bigint)
        * {{ steps }} * 0.00000001
    )::decimal(18, 8)
{%- endmacro %}


{# What a record may cost. A call that should bill no seconds needs no rate to show it. #}
{% macro fair_amount() -%}
    if(expected_seconds = 0, 0::decimal(18, 8), expected_amount)
{%- endmacro %}


{# A charge less what was reversed of it. Most have no reversal, and are spared the subtraction's 128 bits. #}
{% macro net_amount() -%}
    if(reversed_amount is null, billed_amount, (billed_amount - reversed_amount)::decimal(18, 8))
{%- endmacro %}


{# What a vendor record counts for in totals. Where no rate applies, nothing can be set against its charge, so it stands. #}
{% macro payable_amount() -%}
    case
        when record_key is null then null
        else coalesce({{ fair_amount() }}, {{ net_amount() }})
    end
{%- endmacro %}


{# The part of that which stands for want of a rate. #}
{% macro unrated_amount() -%}
    case when record_key is not null and {{ fair_amount() }} is null then {{ net_amount() }} end
{%- endmacro %}


{# Of summed calls: the sum of their `expected_amount` in fct_call_reconciliation. #}
{% macro priced_amount(table) -%}
    (
        coalesce({{ table }}.expected_amount, 0) - coalesce({{ table }}.unrated_amount, 0)
        + coalesce({{ table }}.unbilled_amount, 0)
    )::decimal(38, 8)
{%- endmacro %}


{# One in the last of so many decimal places, in ten-billionths. #}
{% macro last_place_units(decimals) -%}
    (10 ** (10 - {{ decimals }}))::bigint
{%- endmacro %}


{# The decimal places that an amount needs, and at least the two of a cent. #}
{% macro decimals_shown(amount) -%}
    case
        {% for places in range(8, 2, -1) -%}
        when {{ amount }} % 0.{{ '0' * (places - 2) }}1 <> 0 then {{ places }}
        {% endfor -%}
        when {{ amount }} is not null then 2
    end
{%- endmacro %}


{# Some way of rounding these ticks to so many places gives the amount. #}
{% macro is_rounding_of(amount, ticks, decimals) -%}
    (abs({{ rate_units(amount) }}::hugeint * 60 - ({{ ticks }})) < {{ last_place_units(decimals) }} * 60)
{%- endmacro %}


{# Billable time as a person writes it, without the trailing zeros. #}
{% macro seconds_text(milliseconds) -%}
    regexp_replace((({{ milliseconds }}) * 0.001)::varchar, '\.?0+$', '')
{%- endmacro %}


{# The most that an honest timer could bill for an answered call with this much talk. #}
{% macro tolerated_seconds(talk_ms) -%}
    {{ billable_seconds('greatest(' ~ talk_ms ~ ' + tolerance_ms - fraction_ms, 1)', 'first_increment_s', 'next_increment_s') }}
{%- endmacro %}

{# An amount times a fraction of whole numbers, cut at eight decimals. DuckDB would divide in floating point. #}
{% macro share_of(amount, numerator, denominator) -%}
    (
        ((({{ amount }})::decimal(38, 8) * 100000000)::hugeint * ({{ numerator }})::hugeint // ({{ denominator }})::hugeint)
        ::decimal(30, 0) * 0.00000001
    )::decimal(38, 8)
{%- endmacro %}


{% macro percent_of(amount, percent) -%}
    {{ share_of(amount, percent ~ '::decimal(18, 6) * 1000000', '100000000') }}
{%- endmacro %}


{# A rounded decimal has two places for good, and would take the rest off whatever it meets in a union. #}
{% macro in_cents(amount) -%}
    round({{ amount }}, 2)::decimal(38, 8)
{%- endmacro %}


{# The smallest amount that an invoice shows: a cent, or a whole yen. #}
{% macro one_cent(currency) -%}
    if({{ currency }} in ('CLP', 'ISK', 'JPY', 'KRW', 'PYG', 'UGX', 'VND', 'XAF', 'XOF'), 1.00, 0.01)
{%- endmacro %}


{# The terms in force on some day of a period. Where there are several, the vendor is allowed the highest. #}
{% macro terms_during(period, terms='terms') -%}
    {{ period }}.vendor = {{ terms }}.vendor
    and {{ period }}.period_end >= {{ terms }}.starts_on and {{ period }}.period_start < {{ terms }}.ends_before
{%- endmacro %}


{# Whether two rows' periods share a day. #}
{% macro periods_overlap(one, other) -%}
    {{ one }}.period_start <= {{ other }}.period_end and {{ other }}.period_start <= {{ one }}.period_end
{%- endmacro %}


{# Every column of `rows`, plus the invoice that each belongs to: the one that it names, or else that of its day. #}
{% macro with_invoice(rows, stated='stated_invoice_id', alias='invoice_id') %}
    select dated.*, coalesce(dated.{{ stated }}, invoice_days.invoice_id) as {{ alias }}
    from {{ rows }} as dated
    left join {{ ref('int_invoice_days') }} as invoice_days
        on dated.vendor = invoice_days.vendor and dated.vendor_date = invoice_days.vendor_date
{% endmacro %}


{# A line's share of an amount of its pool. Shares are differences of running totals, so that they add up exactly. #}
{% macro pro_rata(amount) -%}
    coalesce(
        {{ share_of(amount, 'amount_so_far * 10000', 'nullif((pool_amount * 10000)::hugeint, 0)') }}
        - {{ share_of(amount, '(amount_so_far - greatest(own_amount, 0)) * 10000', 'nullif((pool_amount * 10000)::hugeint, 0)') }},
        0
    )
{%- endmacro %}


{# A unit without its punctuation and spaces, so that "sms." is "sms". #}
{% macro unit_name(unit) -%}
    regexp_replace(lower({{ unit }}), '[^\pL\pN]', '', 'g')
{%- endmacro %}


{# The `kind` in int_logged_days that a row of int_things_to_count is counted from. #}
{% macro logged_kind(things) -%}
    if({{ things }}.source = 'call_log', {{ things }}.direction, {{ unit_name(things ~ '.per') }})
{%- endmacro %}


{# What was billed and what is due, as one sentence. #}
{% macro joined_sentences(billed, due) -%}
    {{ billed }} || ', but ' || lower(left({{ due }}, 1)) || substr({{ due }}, 2) || '.'
{%- endmacro %}


{# Whether a gap in a log reaches into a period. A log begins with its first row, which may come after a long weekend. #}
{% macro gap_reaches(gaps, begins_at, ends_at, long_weekend='interval 4 day') -%}
    {{ ends_at }} > {{ gaps }}.gap_from and {{ begins_at }} < {{ gaps }}.gap_until
    and (
        not {{ gaps }}.is_edge
        or least({{ gaps }}.gap_until, {{ ends_at }}) - greatest({{ gaps }}.gap_from, {{ begins_at }})
        >= least({{ long_weekend }}, {{ ends_at }} - {{ begins_at }})
    )
{%- endmacro %}


{#
    Rows of `claim_key` and each doubt that applies. `claims` has a list called `doubts`. Each entry is the type of
    doubt, the money that it could explain or null for all of it, and the fact, which is null where it does not apply.
#}
{% macro listed_doubts(claims) -%}
    select claim_key, unnest(
        list_filter(
            doubts::struct(doubt_type varchar, doubted_amount decimal(38, 8), seen varchar)[],
            lambda doubt: doubt.seen is not null
        ),
        recursive := true
    )
    from {{ claims }}
{%- endmacro %}

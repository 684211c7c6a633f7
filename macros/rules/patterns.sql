{#
    The one test for patterns. It finds the groups of calls in which far more calls differ than elsewhere.

    `counts` has one row for each `topic`, group and `day`, with its `calls` and how many of them are `differing`. A
    topic is one comparison, such as one vendor's prices. A group has a `kind`, and its name is its `phrase` with its
    `value` in place of {}. Each topic needs a group of the kind 'all'. Other columns are ignored.

    The result has one row for each pattern. Where a call is in several, the one with the lowest `place` describes it
    best. `rank` is SQL that says which kind to prefer where two kinds describe the same calls.
#}
{% macro patterns(counts, rank='kind') %}
    with totals as (
        select topic, sum(calls) as all_calls, sum(differing) as all_differing, max(day) as closes_on
        from {{ counts }}
        where kind = 'all'
        group by topic
    ),

    -- A group counts from its first difference to its last, since a rule can begin and end.
    spans as (
        select
            *,
            min(if(differing > 0, day, null)) over one_group as first_day,
            max(if(differing > 0, day, null)) over one_group as last_day
        from {{ counts }}
        window one_group as (partition by topic, kind, phrase, value)
    ),

    groups as (
        select topic, kind, phrase, value, first_day, last_day, sum(calls) as calls, sum(differing) as differing
        from spans
        where day between first_day and last_day
        group by all
        having sum(differing) >= greatest(2, {{ var('pattern_least_share') }} * sum(spans.calls))
    ),

    -- More calls make more groups, and so more groups stand out by chance. The test is stricter when there are more calls.
    unlikely as (
        select
            groups.*,
            totals.* exclude (topic),
            (all_differing - differing + 0.5) / (all_calls - calls + 1) as share_elsewhere,
            ln(all_calls * {{ var('pattern_odds') }}) as bar,
            {{ surprise('differing', 'calls', var('exception_share')) }} - bar as strength
        from groups
        inner join totals on groups.topic = totals.topic
        where {{ surprise('differing', 'calls', 'least(share_elsewhere, ' ~ var('exception_share') ~ ')') }} >= bar
    ),

    -- Three hours of the day, or five deck rows, can be one rule. A narrower description has to be clearly better.
    weighed as (
        select
            *,
            round(
                sum(greatest(strength, 0)) over (partition by topic, kind, phrase)
                * if(kind = 'all', 1, {{ var('pattern_narrower_weight') }}),
                6
            ) as joint_strength
        from unlikely
    )

    select
        * exclude (share_elsewhere, bar, strength, joint_strength),
        row_number() over (
            partition by topic order by joint_strength desc, differing desc, {{ rank }} asc, phrase asc, value asc
        ) as place
    from weighed
{% endmacro %}


{# How unlikely it is that so many calls differ, if each has the chance `usual`: the logarithm of the likelihood ratio. #}
{% macro surprise(differing, calls, usual) -%}
    (
        {{ differing }} * ln({{ differing }} / {{ calls }} / {{ usual }})
        + ({{ calls }} - {{ differing }}) * ln(greatest(1 - {{ differing }} / {{ calls }}, 1e-9) / (1 - {{ usual }}))
    )
{%- endmacro %}


{#
    An aggregate over the patterns of one topic, kind and phrase that names them together, such as
    "all 158 intrastate calls since 5 October, and no others".
#}
{% macro pattern_name() -%}
    if(sum(differing) = sum(calls), 'all ', format('{:,}', sum(differing)::bigint) || ' of the ')
    || format('{:,}', sum(calls)::bigint) || ' '
    || replace(
        any_value(phrase), '{}',
        regexp_replace(
            array_to_string(list_sort(list(value order by differing desc, value asc)[:3]), ', ')
            || if(count(*) > 3, ', ' || (count(*) - 3) || ' more', ''),
            ', ([^,]*)$', if(count(*) > 1, ' and \1', ', \1')
        )
    )
    || case
        when any_value(kind) in ('day', 'hour') then ''
        when min(first_day) = max(last_day) then ' on ' || strftime(min(first_day), '%-d %B')
        when max(last_day) = max(closes_on) then ' since ' || strftime(min(first_day), '%-d %B')
        else ' from ' || strftime(min(first_day), '%-d %B') || ' to ' || strftime(max(last_day), '%-d %B')
    end
    || if(sum(differing) = max(all_differing) and sum(calls) < max(all_calls), ', and no others', '')
{%- endmacro %}

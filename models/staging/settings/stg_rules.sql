{{ config(meta={'scope': {'vendor': 'rule_vendor', 'from': 'rule_starts', 'until': 'rule_until'}}) }}

{% set keys = [
    'name', 'side', 'feed', 'vendor', 'direction', 'trunk', 'account', 'caller', 'callee', 'lrn', 'starts', 'until',
    'field', 'pattern', 'set', 'strip_prefix', 'add_prefix', 'replace', 'tag', 'value'
] %}

with listed as (
    select
        unnest((settings -> 'rules')::json[]) as given,
        generate_subscripts((settings -> 'rules')::json[], 1)::integer as rule_number
    from {{ source('settings', 'general') }}
),

stated as (
    select
        {% for key in keys -%}
            given ->> '{{ key }}' as rule_{{ key }},
        {% endfor -%}
        rule_number
    from listed
),

rules as (
    select
        * replace (
            rule_starts::date as rule_starts,
            rule_until::date as rule_until,
            '^(?:' || rule_pattern || ')$' as rule_pattern,
            if(rule_field in ('trunk', 'account'), coalesce(rule_side, 'own'), rule_side) as rule_side
        ),
        if(rule_pattern is not null, count(rule_pattern) over (order by rule_number), null) as pattern_number,
        -- A plus sign asks for the number in E.164. Without one, a rule sees the number as it is written.
        if(
            rule_field in ('caller', 'callee', 'lrn')
            and (starts_with(rule_strip_prefix, '+') or contains(rule_pattern, '\+')),
            '+', ''
        ) || rule_field as read_field,
        -- The digits that whatever fits the pattern must begin with.
        if(
            contains(rule_pattern, '|'),
            '',
            replace(regexp_extract(rule_pattern, '^\^?((?:\\\+)?\d*)(?:[^?*{]|$)', 1), '\', '')
        ) as pattern_start
    from stated
),

conditions as (
    select
        rule_number,
        unnest([
            {% for key in ['caller', 'callee', 'lrn'] -%}
                { 'field': if(starts_with(rule_{{ key }}, '+'), '+', '') || '{{ key }}', 'wanted': rule_{{ key }} },
            {% endfor -%}
            { 'field': 'trunk', 'wanted': rule_trunk },
            { 'field': 'account', 'wanted': rule_account },
            { 'field': read_field, 'wanted': rule_strip_prefix || '*' },
            { 'field': read_field, 'wanted': nullif(pattern_start, '') || '*' },
            { 'field': 'side', 'wanted': '*' }
        ], recursive := true)
    from rules
),

-- Records find a rule by a hash look-up on one of its conditions: the one that the fewest other rules share.
probes as (
    select
        rule_number,
        field as probe_field,
        regexp_replace(wanted, '\*$', '') as probe_text,
        if(ends_with(wanted, '*'), length(probe_text), 1000) as probe_length,
        count(*) over (partition by field, wanted) as sharers
    from conditions
    where wanted is not null
)

select rules.* exclude (pattern_start), probes.probe_field, probes.probe_text, probes.probe_length
from probes
inner join rules on probes.rule_number = rules.rule_number
qualify row_number() over (
    partition by probes.rule_number
    order by probes.probe_text = '' asc, probes.sharers asc, probes.probe_length desc, probes.probe_field asc
) = 1

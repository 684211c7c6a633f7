{{ config(pre_hook="
    set variable rule_patterns = (
        select list(rule_pattern order by pattern_number) from {{ ref('stg_rules') }} where rule_pattern is not null
    )
") }}

{% if count_rules() %}

    with recursive sources as (
        select
            batches.batch_id,
            if(batches.kind = 'call_log', 'own', 'vendor') as side,
            batches.feed,
            if(files.is_in_e164, null, batches.country) as country,
            batches.strip_prefixes
        from {{ ref('stg_call_batches') }} as batches
        left join {{ ref('int_file_conventions') }} as files on batches.batch_id = files.batch_id
    ),

    both_sides as (
        select batch_id, position, vendor, day, caller, callee, lrn, call_id, direction, account, trunk
        from {{ source('raw', 'call_log') }}
        union all
        select batch_id, position, vendor, day, caller, callee, lrn, call_id, direction, null as account, null as trunk
        from {{ source('raw', 'vendor_cdr') }}
    ),

    untouched as (
        select
            {{ row_key('both_sides') }} as row_key,
            * replace (coalesce(direction, 'outbound') as direction),
            []::integer[] as applied,
            null::varchar as rewrites,
            0 as last_rewrite
        from both_sides
    ),

    -- A record that was rewritten goes round again, so that later rules see the result.
    rounds as (
        ({{ rule_round('untouched') }})
        union all
        ({{ rule_round('(select * from rounds where last_rewrite is not null)') }})
    ),

    finished as (
        select * from rounds
        qualify row_number() over (partition by row_key order by last_rewrite desc nulls first) = 1
    ),

    -- Millions of records share a few sets of rules, so each set is put into words once.
    rule_sets as (
        select applied, unnest(applied) as rule_number
        from (select distinct applied from finished) as sets
    ),

    rules_of_sets as (
        select
            rule_sets.applied,
            rules.*,
            -- A later rule overwrites an earlier one's tag.
            rules.rule_tag is not null
            and rules.rule_number = max(rules.rule_number) over (partition by rule_sets.applied, rules.rule_tag)
                as has_last_word
        from rule_sets
        inner join {{ ref('stg_rules') }} as rules on rule_sets.rule_number = rules.rule_number
    ),

    worded as (
        select
            applied,
            to_json(list(rule_name order by rule_number))::varchar as rules,
            to_json(map_from_entries(
                list((rule_tag, rule_value) order by rule_tag) filter (where has_last_word)
            ))::varchar as tags
        from rules_of_sets
        group by applied
    )

    select
        finished.row_key,
        {% for name in rewritable_fields() -%}
            if(finished.rewrites is null, null, finished.{{ name }}) as {{ name }},
        {% endfor -%}
        worded.tags,
        worded.rules,
        '[' || finished.rewrites || ']' as rewrites
    from finished
    inner join worded on finished.applied = worded.applied

{% else %}

    select null::bigint as row_key where false

{% endif %}

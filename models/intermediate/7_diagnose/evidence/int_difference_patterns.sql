with best as (
    select groups.claim_key, groups.topic, min(patterns.place) as place
    from {{ ref('int_difference_groups') }} as groups
    inner join {{ ref('int_patterns') }} as patterns
        on groups.topic = patterns.topic and groups.group_key = patterns.group_key
    group by all
),

described as (
    select topic, place, count(*) as claims from best
    group by all
),

-- A wide group can stand out only because it contains a narrower pattern. It then describes none of its other calls.
describing as (
    select
        patterns.*,
        -- A number or a destination that our logs lack stands alone, since the answer about it lasts.
        topics.difference = 'unlogged' and patterns.kind in ('caller', 'callee', 'destination')
        and patterns.differing >= {{ var('pattern_named_share') }} * patterns.calls
        and patterns.differing >= {{ var('own_question_share') }} * patterns.all_differing as is_lasting,
        if(is_lasting, patterns.value, '') as own_value
    from {{ ref('int_patterns') }} as patterns
    inner join described on patterns.topic = described.topic and patterns.place = described.place
    inner join (select distinct topic, difference from {{ ref('int_differences') }}) as topics
        on patterns.topic = topics.topic
    where
        patterns.joins_the_best
        or described.claims >= {{ var('pattern_own_share') }} * patterns.differing
        and (patterns.differing >= {{ var('pattern_named_share') }} * patterns.calls or patterns.kind = 'all')
),

names as (
    select
        topic, kind, phrase, own_value,
        {{ pattern_name() }} as pattern,
        sum(differing) >= {{ var('own_question_share') }} * max(all_differing)
        and (sum(differing) >= {{ var('pattern_named_share') }} * sum(calls) or kind = 'all') as has_own_question
    from describing
    group by topic, kind, phrase, own_value
)

select
    best.claim_key,
    best.place,
    describing.kind,
    describing.phrase,
    describing.value,
    describing.is_lasting,
    describing.differing / describing.calls as share_of_group,
    described.claims / describing.calls as share_overcharged,
    names.pattern,
    names.has_own_question
from best
inner join described on best.topic = described.topic and best.place = described.place
left join describing on best.topic = describing.topic and best.place = describing.place
left join names
    on
        describing.topic = names.topic and describing.kind = names.kind and describing.phrase = names.phrase
        and describing.own_value = names.own_value

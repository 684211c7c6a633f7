-- The vendor contradicts its own documents, or a term that the settings state.
with differences as (
    select
        differences.*,
        patterns.place,
        patterns.kind as pattern_kind,
        patterns.share_overcharged,
        terms.record_key is not null and differences.difference = 'price' as has_open_term
    from {{ ref('int_differences') }} as differences
    left join {{ ref('int_difference_patterns') }} as patterns on differences.claim_key = patterns.claim_key
    left join {{ ref('int_open_terms') }} as terms on differences.record_key = terms.record_key
    where differences.layer in ('seconds', 'price')
),

-- A term is for all calls. Where only one destination or the short calls break it, the contract may have an exception.
explained as (
    select
        *,
        case
            when has_open_term then null
            -- The vendor may know something about these callers or routes that we do not.
            when pattern_kind in ('caller', 'trunk', 'log', 'cdr_feed', 'status', 'column') then null
            -- Time bands that are wrong at some hours may go by another clock.
            when error_subtype = 'time_band' and pattern_kind in ('time_of_day', 'hour') then null
            when
                error_type in ('wrong_deck', 'wrong_jurisdiction', 'wrong_surcharge')
                or error_type = 'wrong_rate' and error_subtype is not null
                then 'the charge is exactly what another rate in the vendor''s own decks gives'
            when error_subtype = 'repeated' then 'the charge has the deck''s connect fee twice'
            when
                error_type = 'wrong_increment'
                and pattern_kind = 'all'
                and share_overcharged >= {{ var('pattern_named_share') }}
                -- A CDR can show rounded seconds beside a charge for the exact ones.
                and amount * expected_seconds
                >= {{ var('cause_share') }} * fair_amount * (billed_seconds - expected_seconds)
                then 'the charge follows other increments than the contract states'
            when coalesce(pattern_kind, '') <> 'all' or share_overcharged < {{ var('cause_share') }} then null
            when
                error_subtype = 'uncontracted' and is_fee_stated
                then 'the charge has a fee beyond the stated connect fee'
            when error_type = 'wrong_rounding' then 'the charge follows another rounding than the contract states'
        end as breach
    from differences
),

similar_calls as (
    select groups.claim_key, groups.group_key, totals.differing
    from {{ ref('int_difference_groups') }} as groups
    inner join (
        select topic, group_key, sum(differing) as differing from {{ ref('int_group_counts') }}
        where kind = 'similar'
        group by all
    ) as totals on groups.topic = totals.topic and groups.group_key = totals.group_key
),

placed as (
    select
        explained.claim_key,
        explained.record_key,
        explained.breach,
        similar_calls.differing,
        hash(explained.topic, similar_calls.group_key) as similar_key,
        if(explained.place is null, similar_key, hash(explained.topic, explained.place, 'pattern')) as pattern_key
    from explained
    left join similar_calls on explained.claim_key = similar_calls.claim_key
),

breaches as (
    select similar_key, breach, count(*) as calls from placed
    group by all
),

alike as (
    select similar_key, count(distinct record_key) as calls from placed
    group by all
),

same_pattern as (
    select pattern_key, count(breach) / count(distinct record_key) as share_explained from placed
    group by all
),

-- One charge can equal another rate by chance. The true cause explains most of the differing calls around it too.
weighed as (
    select
        placed.claim_key,
        placed.breach,
        breaches.calls as explained_calls,
        greatest(placed.differing, alike.calls) as differing_calls,
        same_pattern.share_explained
    from placed
    inner join breaches on placed.similar_key = breaches.similar_key and placed.breach = breaches.breach
    inner join alike on placed.similar_key = alike.similar_key
    inner join same_pattern on placed.pattern_key = same_pattern.pattern_key
)

select
    claim_key,
    format('On {:,} of the {:,} similar calls that differ, ', least(explained_calls, differing_calls), differing_calls)
    || breach || '.' as evidence
from weighed
where least(explained_calls / differing_calls, share_explained) >= {{ var('cause_share') }}

union all

select
    claim_key,
    if(
        needs_no_log, 'Our inventory lists this number, and shows that we did not hold it on that day.',
        'The vendor''s own CDRs bill this call 2 times.'
    ) as evidence
from differences
-- A whole group of repeats may be a file that was sent again under new ids. The invoice will show if it is billed.
where difference = 'repeated' and (invoice_id is not null or place is null) or needs_no_log

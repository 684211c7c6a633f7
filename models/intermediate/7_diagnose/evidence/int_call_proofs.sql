-- A difference is held unless it has one of three kinds of evidence. The evidence is sent to the vendor, so it gives
-- only counts. The pattern can name our trunks and feeds, and is for the analyst.
with totals as (
    select topic, sum(calls)::bigint as calls, sum(differing)::bigint as differing
    from {{ ref('int_group_counts') }}
    where kind = 'all'
    group by topic
)

select
    differences.claim_key,
    case
        -- No confirmation can stand in for increments or rounding that the settings lack.
        when differences.layer in ('increments', 'rounding') then null
        when contradictions.claim_key is not null then 'contradiction'
        when controls.claim_key is not null then 'control'
        when if(differences.rests_on = 'prices', differences.are_prices_confirmed, differences.are_logs_confirmed)
            then 'confirmed'
    end as proof,
    coalesce(format('{:,} of {:,} ', totals.differing, totals.calls), 'Some ') || case differences.difference
        when 'unlogged' then 'CDRs are in none of our logs'
        when 'repeated' then 'CDRs repeat another'
        when 'unanswered' then 'unanswered calls are billed'
        when 'seconds' then 'calls are billed for longer than our log shows'
        when 'price' then 'calls are not billed at the contract rate'
    end as figures,
    case proof
        when 'contradiction' then contradictions.evidence
        when 'control' then controls.evidence
        when 'confirmed'
            then
                figures || '. We have confirmed that '
                || if(differences.rests_on = 'prices', 'we hold every deck and rate notice', 'our logs list every call')
                || ' for this day.'
    end as evidence,
    patterns.pattern
from {{ ref('int_differences') }} as differences
left join {{ ref('int_contradictions') }} as contradictions on differences.claim_key = contradictions.claim_key
left join {{ ref('int_controls') }} as controls on differences.claim_key = controls.claim_key
left join {{ ref('int_difference_patterns') }} as patterns on differences.claim_key = patterns.claim_key
left join totals on differences.topic = totals.topic

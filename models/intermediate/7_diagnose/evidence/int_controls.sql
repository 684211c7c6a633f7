-- A control shows that we understand this kind of call: similar calls were billed as we expect.
with candidates as (
    select differences.*
    from {{ ref('int_differences') }} as differences
    anti join {{ ref('int_difference_patterns') }} as patterns on differences.claim_key = patterns.claim_key
    anti join {{ ref('int_open_terms') }} as terms
        on differences.record_key = terms.record_key and differences.difference = 'price'
    -- Where some numbers always differ, a number that was used only once may be one of them.
    anti join {{ ref('int_patterns') }} as numbers
        on
            differences.topic = numbers.topic and numbers.kind in ('caller', 'callee') and numbers.place = 1
    where case differences.difference
        -- Two honest timers can be a few seconds apart.
        when 'seconds' then differences.least_excess_ms > {{ var('timer_noise_ms') }}
        -- A charge of many times the contract's is more likely for another service.
        when 'price' then differences.net_amount <= differences.fair_amount * {{ var('control_most_ratio') }}
        -- A call that our log lacks, or shows as unanswered, has no control. Absence proves nothing.
        else false
    end
),

totals as (
    select
        counts.topic,
        counts.group_key,
        counts.kind,
        kinds.must_agree_on,
        sum(counts.calls)::bigint as calls,
        sum(counts.calls - counts.differing)::bigint as agreeing,
        min(counts.first_agreed_at) as first_agreed_at,
        max(counts.last_agreed_at) as last_agreed_at
    from {{ ref('int_group_counts') }} as counts
    inner join {{ ref('group_kinds') }} as kinds on counts.kind = kinds.kind
    where kinds.must_agree_on is not null
    group by all
),

compared as (
    select
        candidates.claim_key,
        candidates.difference,
        totals.kind = if(candidates.difference = 'price', 'similar', 'destination') as is_closest,
        totals.calls,
        totals.agreeing,
        totals.agreeing >= {{ var('control_share') }} * totals.calls
        and (totals.kind <> 'all' or totals.agreeing >= {{ var('control_least_calls') }})
        -- A rate can change on any day, so the right rate must have been billed both before and after this call.
        and (
            totals.kind <> 'similar'
            or candidates.vendor_connected_at > totals.first_agreed_at
            and candidates.vendor_connected_at < totals.last_agreed_at
        ) as agrees
    from {{ ref('int_difference_groups') }} as groups
    inner join candidates on groups.claim_key = candidates.claim_key
    inner join totals on groups.topic = totals.topic and groups.group_key = totals.group_key
    where totals.must_agree_on in ('any', candidates.difference)
)

select
    claim_key,
    format('{:,} of {:,} ', max(agreeing) filter (where is_closest), max(calls) filter (where is_closest))
    || case difference
        when 'price' then 'similar calls on this deck row were billed at the contract rate, before and after this call.'
        else 'calls to this destination were billed for no longer than our log shows.'
    end as evidence
from compared
group by claim_key, difference
having bool_and(agrees is true) and bool_or(is_closest)

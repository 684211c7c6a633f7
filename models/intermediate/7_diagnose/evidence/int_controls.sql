-- A control shows that we understand this kind of call: similar calls were billed as we expect.
with differences as (
    select
        differences.*,
        differences.claim_key in (select claim_key from {{ ref('int_difference_patterns') }}) as is_in_pattern,
        bool_or(differences.claim_key in (select claim_key from {{ ref('int_doubts_about_matches') }}))
            over (partition by differences.record_key) as has_other_match,
        differences.difference = 'price'
        and differences.record_key in (select record_key from {{ ref('int_open_terms') }}) as has_open_term
    from {{ ref('int_differences') }} as differences
    where differences.layer in ('seconds', 'price')
),

-- Where many of the differences have an innocent look, the few that show no sign probably have the same cause.
candidates as (
    select * from differences
    qualify
        avg((is_in_pattern or has_other_match)::integer) over (partition by topic) < {{ var('control_most_explained') }}
        and not is_in_pattern and not has_other_match and not has_open_term
        and case difference
            -- Two honest timers can be a few seconds apart.
            when 'seconds' then least_excess_ms > {{ var('timer_noise_ms') }}
            -- An extra fee, or a charge of many times the contract's, is more likely for another service.
            when 'price'
                then net_amount <= fair_amount * {{ var('control_most_ratio') }} and error_type <> 'wrong_connect_fee'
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

-- A difference with no proof waits for a person. The differences of one pattern are one question.
with unproved as (
    select
        differences.*,
        proofs.figures,
        patterns.* exclude (claim_key),
        kinds.is_only_time,
        if(differences.difference = 'price', kinds.reason_if_price, kinds.reason_if_unlogged) as reason,
        coalesce(
            terms.hint,
            case
                when
                    differences.error_subtype = 'ring_time'
                    then 'The extra seconds equal the time that the calls rang.'
                when differences.error_type = 'wrong_increment'
                    then 'The talk times agree, but the calls are billed in other increments.'
            end
        ) as hint,
        differences.net_amount * 60 / nullif(differences.billed_seconds, 0) as billed_rate,
        (differences.net_amount - differences.amount) * 60 / nullif(differences.billed_seconds, 0) as contract_rate
    from {{ ref('int_differences') }} as differences
    inner join {{ ref('int_call_proofs') }} as proofs on differences.claim_key = proofs.claim_key
    left join {{ ref('int_difference_patterns') }} as patterns on differences.claim_key = patterns.claim_key
    left join {{ ref('group_kinds') }} as kinds on patterns.kind = kinds.kind
    left join {{ ref('int_open_terms') }} as terms
        on differences.record_key = terms.record_key and differences.difference = 'price'
    where proofs.proof is null and differences.layer in ('seconds', 'price')
),

-- What is the same about the differences? The middle half of them is compared, since rounding blurs short calls.
alike as (
    select
        topic,
        pattern,
        quantile_disc(billed_rate, [0.25, 0.75]) as rates,
        quantile_disc(contract_rate, [0.25, 0.75]) as contract_rates,
        quantile_disc(billed_rate / nullif(contract_rate, 0), [0.25, 0.75]) as factors,
        quantile_disc(amount, [0.25, 0.75]) as fees,
        quantile_disc(net_amount, [0.25, 0.75]) as charges,
        quantile_disc(billed_seconds - expected_seconds, [0.25, 0.75]) as seconds,
        if(count(hint) >= {{ var('cause_share') }} * count(*), mode(hint order by hint), null) as hint
    from unproved
    group by topic, pattern
),

worded as (
    select
        unproved.* exclude (hint),
        alike.hint,
        case unproved.difference
            when 'unlogged' then 'Our logs lack '
            when
                'unanswered'
                then 'Our log shows these calls as unanswered. Among our unanswered calls, the vendor bills '
            when 'seconds' then 'The vendor bills ' || {{ range_text('seconds') }} || ' s more than our log shows, on '
            else 'These calls ' || case
                when {{ is_narrow('rates') }}
                    then
                        'are billed at ' || {{ range_text('rates[1:1]') }} || ' a minute, where our deck gives '
                        || {{ range_text('contract_rates') }}
                when {{ is_narrow('charges') }} then 'cost ' || {{ range_text('charges[1:1]') }} || ' each'
                when
                    {{ is_narrow('fees') }}
                    then 'each cost ' || {{ range_text('fees[1:1]') }} || ' more than our deck gives'
                when factors[1] is not null then 'cost ' || {{ range_text('factors') }} || ' times what our deck gives'
                else 'cost more than our deck gives'
            end || '. The price differs on '
        end as opening
    from unproved
    inner join alike on unproved.topic = alike.topic and unproved.pattern is not distinct from alike.pattern
)

select
    claim_key,
    if(is_lasting, 'unlogged_' || kind, rests_on || '_not_confirmed') as doubt_type,
    case
        when is_lasting then value
        when has_own_question is not true then null
        when not is_only_time then concat_ws(' ', difference, kind, phrase)
        when rests_on = 'logs' and difference <> 'unlogged' then difference
    end as trait,
    coalesce(opening || pattern, figures)
    || coalesce(
        '. ' || rtrim(coalesce(hint, if(has_own_question and difference in ('price', 'unlogged'), reason, null)), '.'),
        ''
    ) as seen
from worded

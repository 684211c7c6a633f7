with disputes as (
    select * from {{ ref('int_disputes') }}
    where status <> 'withdrawn'
),

-- A credit for all that was open, or for the whole claim, answers better than words.
claims as (
    select
        claims.*,
        disputes.invoice_id,
        disputes.currency,
        disputes.status = 'credited' and claims.answer in ('unanswered', 'escalated') as is_paid,
        if(is_paid, claims.claimed_amount - claims.accepted_amount - claims.denied_amount, 0) as paid_while_open,
        if(
            disputes.recovered_amount > greatest(disputes.claimed_amount - 0.01, 0) and disputes.denied_amount >= 0.01,
            claims.denied_amount, 0
        ) as paid_though_denied,
        -- What a credit has paid of the denials is not asked for again. Less than a cent is its rounding.
        if(
            disputes.refused_amount > 0 and disputes.denied_amount - disputes.refused_amount < 0.01,
            disputes.denied_amount, disputes.refused_amount
        ) as unpaid_denials
    from {{ ref('stg_dispute_claims') }} as claims
    inner join disputes on claims.vendor = disputes.vendor and claims.dispute_id = disputes.dispute_id
),

errors as (
    select error_id, charge_id, error_type, claim_status, claimed_amount
    from {{ ref('fct_vendor_errors') }}
    where claimed_amount > 0 and vendor in (select disputes.vendor from disputes)
),

-- A late file can give an overcharge another cause, and so another id. The claim follows it on the same charge.
orphans as (
    select claim_id, charge_id, row_number() over (partition by charge_id order by claim_id) as place
    from claims
    where claim_id not in (select errors.error_id from errors)
    group by claim_id, charge_id
),

heirs as (
    select error_id, charge_id, row_number() over (partition by charge_id order by error_id) as place
    from errors
    where error_id not in (select claims.claim_id from claims)
),

followed as (
    select claims.*, errors.error_id, errors.error_type, errors.claim_status, errors.claimed_amount as proved_amount
    from claims
    left join (orphans inner join heirs on orphans.charge_id = heirs.charge_id and orphans.place = heirs.place)
        on claims.claim_id = orphans.claim_id
    left join errors on coalesce(heirs.error_id, claims.claim_id) = errors.error_id
),

-- A denial is right as far as its error has shrunk since.
contested as (
    select
        vendor,
        dispute_id,
        claim_id,
        unpaid_denials,
        denied_amount - greatest(sum(claimed_amount) over (partition by error_id) - proved_amount, 0) as amount
    from followed
    where
        claim_status = 'claimable' and error_id in (
            select denied.error_id
            from followed as denied
            where denied.denied_amount > 0
        )
    qualify amount > 0
),

restatable as (
    select vendor, dispute_id, claim_id, {{ part_of('unpaid_denials', 'contested.amount', 'largest_first') }} as amount
    from contested
    window largest_first as (partition by vendor, dispute_id order by contested.amount desc, claim_id asc)
)

select
    followed.vendor,
    followed.dispute_id,
    followed.invoice_id,
    followed.claim_id,
    followed.error_id,
    followed.error_type,
    if(followed.is_paid or followed.paid_though_denied > 0, 'credited', followed.answer) as answer,
    followed.currency,
    followed.claimed_amount,
    followed.accepted_amount + followed.paid_while_open + followed.paid_though_denied as accepted_amount,
    followed.denied_amount - followed.paid_though_denied as denied_amount,
    if(followed.is_paid, 0, followed.escalated_amount) as escalated_amount,
    followed.overturned_amount + if(followed.is_paid, followed.escalated_amount, 0) + followed.paid_though_denied
        as overturned_amount,
    coalesce(restatable.amount, 0) as restatable_amount,
    followed.denial_reason,
    followed.answered_on,
    followed.answer_file,
    followed.answer_place,
    followed.escalation_id
from followed
left join restatable
    on
        followed.vendor = restatable.vendor and followed.dispute_id = restatable.dispute_id
        and followed.claim_id = restatable.claim_id

{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'first_day', 'until': 'last_day'}}) }}

-- An answer lifts its own kind of doubt. It is also the proof that claims resting on the same premise wait for.
with answers as (
    select answers.decision_id, list(distinct lifted.doubt_type) as doubt_types
    from {{ source('ledger', 'answered_types') }} as answers
    left join {{ ref('doubt_types') }} as answered on answers.doubt_type = answered.doubt_type
    left join {{ ref('doubt_types') }} as lifted
        on answered.doubt_type = lifted.doubt_type or answered.premise = lifted.premise and lifted.asks_for_proof
    group by answers.decision_id
),

-- A new pairing can move a claim by up to two days.
days as (
    select
        decision_id,
        if(count(*) = 1, min(vendor), null) as vendor,
        min(first_day) - 2 as first_day,
        max(last_day) + 2 as last_day
    from {{ source('ledger', 'decided_days') }}
    group by decision_id
),

decided as (
    select
        claims.error_id,
        claims.amount::decimal(38, 8) as amount,
        decisions.*,
        answers.doubt_types,
        days.vendor,
        -- A decision on invoice lines alone bears on no day of calls.
        coalesce(days.first_day, date '1900-01-01') as first_day,
        coalesce(days.last_day, date '1900-01-01') as last_day
    from {{ source('ledger', 'decided_claims') }} as claims
    inner join {{ source('ledger', 'claim_decisions') }} as decisions on claims.decision_id = decisions.decision_id
    left join answers on claims.decision_id = answers.decision_id
    left join days on claims.decision_id = days.decision_id

    union all by name

    -- An earlier release asked other questions. What a person answered or sent then stands for the same claims.
    select
        * exclude (charge_id, amount),
        sum(amount::decimal(38, 8)) over (partition by error_id, decision_id) as amount,
        (select list(doubt_type) from {{ ref('doubt_types') }}) as doubt_types
    from {{ source('ledger', 'carried_claims') }}
),

standing as (
    select * from decided
    qualify decision_id > max(if(decision = 'undone', decision_id, -1)) over (partition by error_id)
)

select
    error_id,
    max({ 'decision_id': decision_id, 'amount': amount }).amount::decimal(38, 8) as decided_amount,
    arg_max(
        { 'decision': decision, 'decided_by': decided_by, 'decided_at': decided_at, 'decision_reason': reason },
        (decision_id, reason)
    ) as answer,
    -- Null where the decision was on the claim itself.
    if(
        arg_max(doubt_types is null or decision = 'dismissed', decision_id),
        null, list_sort(list_distinct(flatten(list(doubt_types))))
    ) as answered_types,
    arg_max_null(vendor, decision_id) as vendor,
    arg_max_null(first_day, decision_id) as first_day,
    arg_max_null(last_day, decision_id) as last_day
from standing
group by error_id

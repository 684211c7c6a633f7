{{ config(materialized='partitioned') }}

with claims as not materialized (
    select causes.*, proofs.proof, proofs.evidence, proofs.pattern
    from {{ ref('int_call_causes') }} as causes
    inner join {{ ref('int_call_proofs') }} as proofs on causes.claim_key = proofs.claim_key
),

errors as (
    {{ decided_claims(
        'claims', ref('int_call_doubts'), ref('doubt_types'), ref('stg_doubt_answers'), ref('stg_claim_decisions'),
        is_asked_later='doubts.is_asked_later is true'
    ) }}
)

select * exclude (call_date, layer, kind), call_date as day
from errors

with errors as (
    select error_id, amount, explanation, file, line, claim_status, hold_detail, proof, evidence
    from {{ ref('int_call_errors') }}
    union all
    select
        error_id, amount + overdue_amount as amount, explanation, file, line, claim_status, hold_detail, proof, evidence
    from {{ ref('int_line_errors') }}
)

select error_id
from errors
where
    not coalesce(amount > 0, false)
    or explanation is null
    or file is null
    or line is null
    or claim_status = 'held' and hold_detail is null
    or (claim_status = 'claimable') <> (proof is not null and evidence is not null)

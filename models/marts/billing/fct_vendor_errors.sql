{{ config(materialized='view', meta={'copied_up_to_rows': 1000000}) }}

with errors as (
    select *, day as call_date from {{ ref('int_call_errors') }}
    union all by name
    select * from {{ ref('int_line_errors') }}
)

select
    errors.error_id,
    errors.vendor,
    errors.invoice_id,
    billing_cycle,
    call_date,
    record_key as row_key,
    vendor_record_id,
    error_type,
    error_subtype,
    {{ error_type_id() }} as error_type_id,
    amount::decimal(38, 8) as amount,
    errors.currency,
    errors.claim_status,
    proof,
    evidence,
    pattern,
    errors.hold_reason,
    hold_detail,
    doubt_id,
    doubt_type,
    explanation,
    file,
    line,
    finding_id,
    charge_id,
    decision,
    decided_by,
    decided_at,
    decision_reason,
    amount::decimal(38, 8) as found_amount,
    coalesce(overdue_amount, 0)::decimal(38, 8) as overdue_amount,
    coalesce(claimed.claimed_amount, 0) as claimed_amount,
    if(errors.claim_status = 'claimable', errors.amount - coalesce(claimed.claimed_amount, 0), 0) as unclaimed_amount
from errors
left join {{ ref('int_claimed_errors') }} as claimed on errors.error_id = claimed.error_id

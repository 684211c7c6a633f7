select
    errors.error_id,
    vendor,
    invoice_id,
    billing_cycle,
    call_date,
    record_key as row_key,
    vendor_record_id,
    error_type,
    error_subtype,
    amount::decimal(38, 8) as amount,
    currency,
    if(hold_reason is null, 'claimable', 'held') as claim_status,
    hold_reason,
    hold_detail,
    explanation,
    file,
    line,
    left(md5(to_json(
        [vendor, invoice_id, error_type, error_subtype, coalesce(decision, claim_status), currency, practice]
    )), 16) as finding_id,
    charge_id,
    decision,
    decided_by,
    decided_at,
    decision_reason,
    -- A missing credit is money that was found, and claimed, on an earlier invoice.
    if(error_type = 'credit_missing', 0, amount)::decimal(38, 8) as found_amount,
    coalesce(claimed.claimed_amount, 0) as claimed_amount,
    if(hold_reason is null, found_amount - coalesce(claimed.claimed_amount, 0), 0) as unclaimed_amount
from {{ ref('int_errors') }} as errors
left join {{ ref('int_claimed_errors') }} as claimed on errors.error_id = claimed.error_id

select
    error_id,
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
    left(md5(to_json([vendor, invoice_id, error_type, error_subtype, claim_status, currency, practice])), 16)
        as finding_id
from {{ ref('int_errors') }}

select
    closing_id,
    vendor,
    billing_cycle,
    closed_by,
    closed_at,
    reason,
    reopened_by,
    reopened_at,
    reopen_reason
from {{ source('ledger', 'closings') }}

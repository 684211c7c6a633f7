select
    event_id,
    vendor,
    dispute_id,
    state,
    happened_on,
    amount::decimal(38, 8) as amount,
    recorded_by,
    recorded_at,
    reason
from {{ source('ledger', 'dispute_events') }}

{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}) }}

select
    parts.row_key,
    parts.vendor,
    parts.day,
    parts.batch_id,
    parts.line,
    parts.first_batch_id,
    parts.first_line,
    parts.first_key,
    parts.ended_at as call_ended_at,
    parts.talk_ms as call_talk_ms,
    parts.billed_seconds as call_billed_seconds,
    parts.charge as call_charge
from {{ ref('int_joined_parts') }} as parts
semi join {{ ref('int_days_to_reconcile') }} as days
    on parts.vendor is not distinct from days.vendor and parts.day = days.day
where parts.row_key <> parts.first_key

{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}) }}

select
    parts.row_key,
    parts.vendor,
    parts.day,
    parts.batch_id,
    parts.line,
    parts.first_batch_id,
    parts.first_line
from {{ ref('int_joined_parts') }} as parts
semi join {{ source('build', 'days') }} as days
    on parts.vendor is not distinct from days.vendor and parts.day = days.day and days.is_reconciled
where parts.row_key <> parts.first_key

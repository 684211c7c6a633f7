{{ config(materialized='view') }}

select
    vendor,
    day as call_date,
    billing_cycle,
    direction,
    destination,
    account,
    own_calls,
    answered_calls,
    (talk_ms * 0.001)::decimal(18, 3) as talk_seconds,
    billed_seconds,
    billed_amount,
    expected_amount,
    unbilled_amount,
    (coalesce(expected_amount, 0) + coalesce(unbilled_amount, 0))::decimal(38, 8) as cost_amount,
    currency
from {{ ref('int_account_days') }}

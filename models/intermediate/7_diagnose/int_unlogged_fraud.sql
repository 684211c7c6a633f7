{{ config(materialized='partitioned') }}

-- Other fraud signals come from our log. These calls are only in the vendor's CDRs.
with cdrs as (
    select overcharges.*
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    inner join {{ ref('int_differences') }} as differences on overcharges.record_key = differences.record_key
    semi join {{ ref('int_doubts_about_logs') }} as doubts
        on differences.claim_key = doubts.claim_key and doubts.doubt_type = 'toll_fraud'
)

select
    vendor,
    day,
    currency,
    min(vendor_connected_at) as window_start,
    max(vendor_connected_at + to_seconds(billed_seconds)) as window_end,
    count(*) as calls,
    (sum(billed_seconds) / 60)::decimal(18, 1) as talk_minutes,
    count(distinct callee_e164) as called_numbers,
    count(distinct caller_e164) as calling_numbers,
    '+' || arg_max(callee_e164, (billed_seconds, callee_e164)) as top_number,
    sum(net_amount)::decimal(38, 8) as exposed_amount
from cdrs
group by all

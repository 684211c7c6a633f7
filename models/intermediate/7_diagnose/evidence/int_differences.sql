-- `topic` names one comparison: the CDRs of a vendor and pool of days, and one way in which they can differ.
select
    causes.claim_key,
    causes.record_key,
    causes.vendor,
    overcharges.pool,
    causes.layer,
    if(causes.layer = 'seconds', {{ difference_of('causes.kind') }}, 'price') as difference,
    hash(causes.vendor, overcharges.pool, difference) as topic,
    causes.error_type,
    causes.error_subtype,
    causes.amount,
    -- Wrong increments are a matter of the contract, though they show in the seconds.
    if(difference = 'price' or causes.error_type = 'wrong_increment', 'prices', 'logs') as rests_on,
    coalesce(causes.vendor_date <= prices.confirmed_until, false) as are_prices_confirmed,
    coalesce(causes.vendor_date <= logs.confirmed_until, false) as are_logs_confirmed,
    overcharges.vendor_connected_at,
    overcharges.billed_seconds,
    overcharges.expected_seconds,
    overcharges.net_amount,
    overcharges.fair_amount,
    coalesce(overcharges.vendor_duration_ms, (overcharges.billed_seconds - overcharges.next_increment_s + 1) * 1000)
    - overcharges.own_talk_ms - overcharges.tolerance_ms as least_excess_ms,
    causes.invoice_id,
    overcharges.is_fee_stated,
    seconds.needs_no_log is true and causes.layer = 'seconds' as needs_no_log
from {{ ref('int_call_causes') }} as causes
inner join {{ ref('int_overcharges_to_diagnose') }} as overcharges on causes.record_key = overcharges.record_key
left join {{ ref('stg_confirmations') }} as prices on causes.vendor = prices.vendor and prices.rests_on = 'prices'
left join {{ ref('stg_confirmations') }} as logs on causes.vendor = logs.vendor and logs.rests_on = 'logs'
left join (
    select record_key, needs_no_log from {{ ref('int_seconds_causes') }}
    where needs_no_log
) as seconds on causes.record_key = seconds.record_key

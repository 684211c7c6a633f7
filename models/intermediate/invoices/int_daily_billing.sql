{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}) }}

with calls as (
    select
        *,
        {{ fair_amount() }} as fair_amount,
        {{ net_amount() }} as net_amount,
        record_key is not null as is_listed,
        is_listed and billed_amount is null and coalesce(billed_seconds > 0, true) as lacks_charge,
        direction = 'outbound' and coalesce(billed_amount, 0) >= 0
        and if(call_key is null, billed_seconds > 0, own_outcome = 'answered') as is_connected,
        -- The shortest that the vendor could honestly have timed the call.
        coalesce(greatest(vendor_duration_ms, own_talk_ms - tolerance_ms), billed_seconds * 1000::bigint) as shortest_ms
    from {{ ref('int_calls_priced') }}
    where is_rebuilt
)

select
    vendor,
    day,
    vendor_date,
    stated_invoice_id,
    is_listed,
    -- Kept by the second up to a minute, so that the contract's idea of a short call can change without a rebuild.
    if(is_connected, least((coalesce(shortest_ms, 0) + 999) // 1000, 61), null)::integer as connected_seconds,
    count(*) as calls,
    sum(case when billed_amount >= 0 then if(fair_amount > net_amount, fair_amount - net_amount, 0) end)
        as undercharged_amount,
    -- A reversal and its charge cancel out, unless they are on different invoices or the charge is unknown.
    coalesce(sum(if(billed_amount < 0, billed_amount, reversed_amount)), 0) as reversal_balance,
    count(*) filter (where lacks_charge) as uncharged_records,
    sum(fair_amount) filter (where is_listed and billed_amount is null) as repriced_amount,
    count(*) filter (
        where lacks_charge and coalesce(expected_seconds > 0, true)
        and not (expected_amount is not null and has_increments and has_decimals and has_rounding)
    ) as repriced_without_terms,
    count(*) filter (where lacks_charge and coalesce(billed_seconds > expected_seconds, call_key is null))
        as repriced_shorter,
    count(*) filter (where lacks_charge and billed_seconds > expected_seconds and is_ambiguous) as repriced_in_doubt
from calls
where vendor is not null
group by all

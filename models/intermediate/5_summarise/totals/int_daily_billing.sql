{{ config(materialized='partitioned') }}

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
        coalesce(greatest(vendor_duration_ms, own_talk_ms - tolerance_ms), billed_seconds * 1000::bigint)
            as shortest_ms,
        -- What is billed beyond the most that our talk time could honestly bill, and stands by the tolerance.
        case
            when billed_seconds = expected_seconds and billed_amount > 0 and has_increments and own_talk_ms > 0
                then billed_seconds - {{ billable_seconds(
                    'own_talk_ms + if(own_talk_ms % 1000 = 0, 999, 0) - fraction_ms', 'first_increment_s',
                    'next_increment_s'
                ) }}
        end as tolerated_s
    from ({{ with_price(ref('int_calls_priced')) }}) as priced_calls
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
        where lacks_charge and coalesce(billed_seconds > 0, expected_seconds > 0, true)
        and not (expected_amount is not null and has_increments and has_decimals and has_rounding)
    ) as repriced_without_terms,
    sum(implied_amount - fair_amount) filter (where implied_amount > fair_amount) as implied_amount,
    count(tolerated_s) as timed_records,
    count(*) filter (where tolerated_s > 0) as tolerated_records,
    sum(tolerated_s)::bigint as tolerated_seconds,
    sum(tolerated_s::hugeint * rate_units) filter (where tolerated_s > 0)::decimal(38, 0) as tolerated_ticks
from calls
where vendor is not null
group by all

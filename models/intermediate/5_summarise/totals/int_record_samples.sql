{{ config(materialized='partitioned') }}

with days as (
    select vendor, day, sum(pairs)::ubigint as pairs, max(decimals_shown) as decimals_shown
    from {{ ref('int_daily_totals') }}
    group by all
    having sum(pairs) > 0
),

-- Records are drawn by what they say, so the sample does not depend on how they were delivered.
drawn as (
    select calls.*, days.decimals_shown
    from {{ ref('int_calls_priced') }} as calls
    inner join days on calls.vendor = days.vendor and calls.day = days.day
    where
        calls.expected_seconds > 0 and calls.billed_seconds > 0
        and hash(calls.vendor_connected_at, calls.callee_e164) % days.pairs < 150
    qualify row_number() over (
        partition by calls.vendor, calls.day
        order by hash(calls.callee_e164, calls.vendor_connected_at), calls.vendor_record_id, calls.record_key
    ) <= 100
),

priced as (
    {{ with_price('drawn') }}
)

select
    vendor,
    day,
    record_key,
    vendor_connected_at,
    direction,
    prefix,
    jurisdiction,
    deck_file,
    coalesce(vendor_duration_ms, own_talk_ms) as talk_ms,
    tolerance_ms,
    stated_seconds,
    billed_seconds,
    billed_amount,
    has_increments,
    first_increment_s,
    next_increment_s,
    if(has_decimals, decimals, null) as decimals,
    if(has_rounding, rounding, null) as rounding,
    decimals_shown,
    if(rate_key is null, null, {{ charge_ticks('billed_seconds') }})::decimal(38, 0) as exact_ticks,
    {{ is_rounding_of('billed_amount', 'exact_ticks::hugeint', 'decimals_shown') }} as is_at_contract_rate
from priced

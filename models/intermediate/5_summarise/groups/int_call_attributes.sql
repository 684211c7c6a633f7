{{ config(materialized='view') }}

with calls as (
    select
        *,
        case when own_outcome is null then 'none' when own_outcome = 'answered' then 'answered' else 'unanswered' end
            as our_call,
        -- Only the unanswered calls that were billed have a CDR, so what a CDR says cannot tell them from the others.
        our_call <> 'unanswered' as shows_cdr,
        if(shows_cdr, vendor_connected_at, own_initiated_at) as began_at,
        if(shows_cdr, coalesce(own_talk_ms // 1000, vendor_duration_ms // 1000, billed_seconds), null) as seconds
    from {{ ref('int_calls_priced') }}
    where vendor is not null and (record_key is not null or own_outcome <> 'answered')
),

overcharges as (
    select
        record_key,
        if(seconds_amount > 0, {{ difference_of('seconds_cause') }}, null) as seconds_difference,
        pricing_amount > 0 as is_price_higher
    from {{ ref('int_overcharges') }}
)

select
    calls.vendor,
    calls.day,
    calls.record_key,
    calls.began_at,
    calls.our_call,
    overcharges.record_key is not null as is_overcharged,
    overcharges.seconds_difference,
    -- A charge below the contract's is no overcharge, but it shows too that we do not understand the price.
    case
        when overcharges.is_price_higher then 'higher'
        when calls.billed_amount < 0 or calls.our_call <> 'answered' or calls.expected_seconds = 0 then null
        when calls.billed_amount < calls.expected_amount::double * {{ var('lower_price_ratio') }} then 'lower'
        when calls.billed_amount is not null and calls.expected_amount is not null then 'agrees'
    end as price,
    date_trunc('hour', calls.began_at) as hour_start,
    calls.direction,
    if(calls.shows_cdr, calls.jurisdiction, null) as jurisdiction,
    case
        when calls.caller_e164 is null then 'no valid number'
        when calls.caller_e164 between 10000000000 and 19999999999 then '+1'
        else '+' || left(calls.caller_e164::varchar, 2)
    end as origin,
    {{ leading_digits('calls.callee_e164', 4) }} as called_area,
    if(calls.shows_cdr, calls.prefix, null) as prefix,
    calls.callee_e164,
    calls.callee_text,
    calls.caller_e164,
    calls.own_status,
    calls.trunk,
    calls.own_feed,
    if(calls.shows_cdr, batches.feed, null) as vendor_feed,
    -- The longest of the listed lengths that the call exceeds.
    case
        {% for seconds in var('pattern_lengths_s') | reverse -%}
            when calls.seconds > {{ seconds }} then {{ seconds }}
        {% endfor -%}
        when calls.seconds >= 0 then 0
    end as length_s,
    calls.own_extra,
    if(calls.shows_cdr, calls.vendor_extra, null) as vendor_extra
from calls
left join overcharges on calls.record_key = overcharges.record_key
left join {{ ref('stg_call_batches') }} as batches on calls.vendor_batch_id = batches.batch_id

{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}) }}

with steps as not materialized (
    select * from {{ ref('int_overcharge_steps') }}
),

-- The clocks that were learnt around each day, or the default where none was.
clocks as (
    select
        days.vendor,
        days.day,
        days.basis,
        coalesce(max(clocks.offset_ms + clocks.late_ms), 120000) as most_ahead_ms,
        coalesce(min(clocks.offset_ms - clocks.early_ms - clocks.step_ms), -60000) as least_ahead_ms
    from {{ ref('int_days_to_reconcile') }} as days
    left join {{ ref('int_clocks') }} as clocks
        on days.vendor = clocks.vendor and clocks.day between days.day - 1 and days.day + 1 and clocks.sample_count > 0
    group by all
),

-- When, by our clock, a call behind the record would have been dialled and would have ended.
timed as not materialized (
    select
        steps.*,
        clocks.basis,
        steps.vendor_connected_at - to_milliseconds(clocks.most_ahead_ms) as earliest_at,
        steps.vendor_connected_at - to_milliseconds(clocks.least_ahead_ms) as latest_dial_at,
        latest_dial_at + to_seconds(coalesce(steps.billed_seconds, 0)) as latest_at
    from steps
    inner join clocks on steps.vendor = clocks.vendor and steps.day = clocks.day
),

-- A trunk that the settings do not name may be this vendor's.
on_unknown_trunks as (
    select timed.record_key
    from timed
    asof inner join (
        select callee_e164, initiated_at from {{ ref('stg_own_calls') }}
        where is_nearby and vendor is null and outcome = 'answered'
    ) as calls on timed.callee_e164 = calls.callee_e164 and timed.latest_dial_at >= calls.initiated_at
    where timed.own_outcome is distinct from 'answered' and calls.initiated_at >= timed.earliest_at
),

-- A wrong country or an unknown technical prefix leaves both records of a call unpaired, under two numbers.
unbilled_numbers as (
    select distinct vendor, day, callee_e164, callee_text, {{ last_digits('calls') }} as last_digits
    from {{ ref('int_calls_priced') }} as calls
    where is_rebuilt and record_key is null and own_outcome = 'answered'
),

read_differently as (
    select steps.record_key
    from steps
    semi join unbilled_numbers as calls
        on
            steps.vendor = calls.vendor and steps.day = calls.day and {{ last_digits('steps') }} = calls.last_digits
            and (steps.callee_e164, steps.callee_text) is distinct from (calls.callee_e164, calls.callee_text)
    where steps.call_key is null
),

-- A vendor that rates most calls with a withheld caller as indeterminate is following a policy.
withheld as (
    select
        vendor,
        day,
        avg((billed_amount > expected_amount)::integer) > 0.5 as bills_withheld_dearer
    from {{ ref('int_calls_priced') }}
    where is_rebuilt and not vendor_shows_caller and jurisdiction = 'interstate' and expected_seconds > 0
    group by all
)

select
    timed.* exclude (latest_dial_at, own_initiated_at, own_answered_at, tolerance_ms),
    case
        when notes.is_repeated then 'duplicate_charge'
        when timed.call_key is null then 'phantom_call'
        when timed.own_outcome <> 'answered' then 'unanswered_billed'
        when increments.increments_used is not null then 'wrong_increment'
        else 'duration_overbilled'
    end as seconds_cause,
    increments.increments_used,
    notes.original_record_id,
    notes.original_invoice_id,
    coalesce(notes.shares_call_id or notes.original_record_id = timed.vendor_record_id, false) as shares_call_id,
    coalesce(rates.awaited_rate_key, timed.rate_key) as deck_row_key,
    rates.awaited_rate_key is not null as awaits_notice,
    rates.origin_prefix,
    rates.time_band,
    calendar.rates_on_lrn,
    coalesce(notes.has_cheaper_pairing, false) as has_cheaper_pairing,
    timed.record_key in (select record_key from read_differently) as fits_other_number,
    timed.record_key in (select record_key from on_unknown_trunks) as fits_unknown_trunk,
    not timed.vendor_shows_caller and coalesce(withheld.bills_withheld_dearer, false) as is_withheld_policy
from timed
left join {{ ref('int_rates') }} as rates on timed.rate_key = rates.rate_key
left join {{ ref('int_vendor_calendar') }} as calendar
    on timed.vendor = calendar.vendor and {{ quarter_hour('timed.vendor_connected_at') }} = calendar.utc_quarter
left join {{ ref('int_pairing_notes') }} as notes on timed.record_key = notes.record_key and notes.is_rebuilt
left join {{ ref('int_increments_used') }} as increments on timed.record_key = increments.record_key
left join withheld on timed.vendor = withheld.vendor and timed.day = withheld.day

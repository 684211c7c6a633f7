{{ config(materialized='partitioned') }}

with steps as not materialized (
    select * from {{ ref('int_overcharge_steps') }}
),

-- The clocks that were learnt around each day, or the default where none was.
clocks as (
    select
        days.vendor,
        days.day,
        coalesce(max(clocks.offset_ms + clocks.late_ms), 120000) as most_ahead_ms,
        coalesce(min(clocks.offset_ms - clocks.early_ms - clocks.step_ms), -60000) as least_ahead_ms,
        coalesce(median(clocks.offset_ms + clocks.median_delay_ms), 0)::bigint as usually_ahead_ms,
        coalesce(bool_or(clocks.talk_factor = 1) filter (where clocks.day = days.day), false) as stamps_hang_up
    from (select distinct vendor, day from steps) as days
    left join {{ ref('int_clocks', days='nearby') }} as clocks
        on days.vendor = clocks.vendor and clocks.day between days.day - 1 and days.day + 1 and clocks.sample_count > 0
    group by all
),

-- When, by our clock, a call behind the record would have been dialled and would have ended.
timed as not materialized (
    select
        steps.*,
        to_milliseconds(coalesce(steps.vendor_duration_ms, steps.billed_seconds * 1000::bigint, 0)) as length,
        steps.vendor_connected_at - if(clocks.stamps_hang_up, length, interval 0 second) as vendor_began_at,
        vendor_began_at - to_milliseconds(clocks.usually_ahead_ms) as began_at,
        vendor_began_at - to_milliseconds(clocks.most_ahead_ms) as earliest_at,
        -- Billed seconds say only within a minute how long before a hang-up the call began.
        vendor_began_at - to_milliseconds(clocks.least_ahead_ms)
        + to_seconds(if(clocks.stamps_hang_up and steps.vendor_duration_ms is null, 60, 0)) as latest_dial_at,
        latest_dial_at + to_seconds(coalesce(steps.billed_seconds, 0)) as latest_at
    from steps
    inner join clocks on steps.vendor = clocks.vendor and steps.day = clocks.day
),

calls_to_same_numbers as materialized (
    select call_key, vendor, callee_e164, outcome, initiated_at, ended_at, talk_ms
    from {{ ref('stg_own_calls', days='nearby') }}
    where
        callee_e164 in (
            select steps.callee_e164 from steps
            where steps.own_outcome is distinct from 'answered'
        )
),

-- A trunk that the settings do not name may be this vendor's.
on_unknown_trunks as (
    select timed.record_key
    from timed
    asof inner join (
        select callee_e164, initiated_at from calls_to_same_numbers
        where vendor is null and outcome = 'answered'
    ) as calls on timed.callee_e164 = calls.callee_e164 and timed.latest_dial_at >= calls.initiated_at
    where timed.own_outcome is distinct from 'answered' and calls.initiated_at >= timed.earliest_at
),

-- A record that begins and ends while a call of ours goes on may be a part of it. One of the same length is a copy,
-- unless it begins on the hour, where vendors cut their records.
during_our_calls as (
    select timed.record_key
    from timed
    asof inner join (
        select * from calls_to_same_numbers
        where outcome = 'answered'
    ) as calls
        on
            timed.vendor = calls.vendor
            and timed.callee_e164 = calls.callee_e164
            and timed.began_at >= calls.initiated_at
    where
        (
            timed.own_outcome is null
            or timed.own_outcome <> 'answered' and timed.began_at < calls.initiated_at + to_milliseconds(calls.talk_ms)
        )
        and timed.began_at + timed.length
        <= calls.initiated_at + to_milliseconds(calls.talk_ms) + interval 2 minute
        and (
            epoch_ms(timed.length) + 2000 < calls.talk_ms
            or epoch(timed.vendor_began_at) % 1800 <= 1 and timed.began_at > calls.initiated_at + interval 2 second
        )
),

-- A correction can change a record's time, and then both versions count.
with_repeated_ids as (
    select distinct steps.record_key
    from {{ ref('stg_vendor_records', days='nearby') }} as records
    inner join steps
        on
            records.record_id = steps.vendor_record_id and records.callee_e164 = steps.callee_e164
            and records.vendor = steps.vendor and steps.own_outcome is null
    where
        records.connected_at <> steps.vendor_connected_at
        and abs(epoch_ms(records.connected_at - steps.vendor_connected_at)) < {{ var('widest_gap_ms') }}
),

-- A wrong country or an unknown technical prefix leaves both records of a call unpaired, under two numbers.
unbilled_numbers as (
    select distinct vendor, day, callee_e164, callee_text, {{ last_digits('calls') }} as last_digits
    from {{ ref('int_calls_priced') }} as calls
    where record_key is null and own_outcome = 'answered'
),

read_differently as (
    select steps.record_key
    from steps
    semi join unbilled_numbers as calls
        on
            steps.vendor = calls.vendor and steps.day = calls.day and {{ last_digits('steps') }} = calls.last_digits
            and (steps.callee_e164, steps.callee_text) is distinct from (calls.callee_e164, calls.callee_text)
    where steps.own_outcome is distinct from 'answered'
)

select
    timed.* exclude (length, call_key, own_initiated_at, own_answered_at),
    coalesce(timed.own_answered_at, timed.own_initiated_at) + to_milliseconds(timed.own_talk_ms) as own_ended_at,
    case
        when notes.is_repeated then 'duplicate_charge'
        when timed.own_outcome is null then 'phantom_call'
        when timed.own_outcome <> 'answered' then 'unanswered_billed'
        when increments.increments_used is not null then 'wrong_increment'
        else 'duration_overbilled'
    end as seconds_cause,
    increments.increments_used,
    notes.original_record_id,
    notes.original_invoice_id,
    coalesce(notes.shares_call_id or notes.original_record_id = timed.vendor_record_id, false) as shares_call_id,
    notes.differs_from_original
    or timed.record_key in (select record_key from with_repeated_ids) as is_unlike_first_record,
    terms.rates_on_lrn,
    terms.splits_at_bands,
    coalesce(notes.has_cheaper_pairing, false) as has_cheaper_pairing,
    timed.record_key in (select record_key from read_differently) as fits_other_number,
    timed.record_key in (select record_key from on_unknown_trunks) as fits_unknown_trunk,
    timed.record_key in (select record_key from during_our_calls) as is_during_our_call
from timed
left join {{ ref('stg_terms') }} as terms
    on timed.vendor = terms.vendor and timed.vendor_date >= terms.starts_on and timed.vendor_date < terms.ends_before
left join {{ ref('int_pairing_notes') }} as notes on timed.record_key = notes.record_key
left join {{ ref('int_increments_used') }} as increments on timed.record_key = increments.record_key

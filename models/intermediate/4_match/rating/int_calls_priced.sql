{{ config(materialized='partitioned', meta={'is_searched': true}) }}

-- Cycles and terms go by the vendor's timestamp, or by ours for a call that it did not list.
-- Decks and time bands go by when the call connected, which is earlier where that timestamp is the hang-up.
with calls as (
    select
        calls.*,
        coalesce(calls.vendor_connected_at, calls.own_answered_at, calls.own_initiated_at) as stamped_at,
        case
            when hang_ups.vendor is null or calls.record_key is null then stamped_at
            else stamped_at - to_milliseconds(
                coalesce(calls.vendor_duration_ms, calls.own_talk_ms, calls.stated_seconds * 1000, 0)
            )
        end as rated_at
    from {{ ref('int_calls') }} as calls
    left join (
        select distinct vendor, day from {{ ref('int_clocks') }}
        where talk_factor = 1
    ) as hang_ups on calls.day = hang_ups.day and calls.vendor = hang_ups.vendor
),

rated as (
    {{ with_rates('calls', ref('int_vendor_calendar'), ref('int_prefix_rates'), ref('int_rates')) }}
),

-- A contract may put a fee on the calls that a column marks, such as payphones'. Our log's word comes first.
marked as (
    select
        rated.*,
        terms.marked_fees,
        list_transform(terms.marked_columns, lambda name: {{ mark(
            'name', 'coalesce(rated.own_extra ->> name, rated.vendor_extra ->> name)'
        ) }}) as marks
    from rated
    left join {{ ref('stg_terms') }} as terms
        on
            rated.vendor = terms.vendor and len(terms.marked_columns) > 0
            and rated.vendor_date >= terms.starts_on and rated.vendor_date < terms.ends_before
),

with_fees as (
    select
        * exclude (marked_fees) replace (
            if(marks is null, fee_units, fee_units + coalesce(list_sum(list_transform(
                marked_fees, lambda fee: if(
                    fee.direction = direction and list_has_any(fee.marks, marks), fee.fee_units, 0
                )
            )), 0)::bigint) as fee_units,
            array_to_string(marks, chr(10)) as marks
        )
    from marked
),

timed as (
    select
        *,
        coalesce(
            stated_seconds,
            {{ billable_seconds('vendor_duration_ms - fraction_ms', 'first_increment_s', 'next_increment_s') }}
        )::integer as billed_seconds,
        -- A later record of a long call is due for the talk time that the earlier ones left.
        coalesce(own_talk_ms, talk_left_ms) as talk_ms,
        {{ own_seconds('talk_ms') }} as own_seconds,
        -- A call that was answered lasted a moment, even where our log rounds that to nothing.
        case
            when own_talk_ms + tolerance_ms < free_under_ms then 0
            else {{ tolerated_seconds('talk_ms') }}
        end as tolerated_seconds,
        attempt_fee_units > 0 and own_outcome <> 'answered' as owes_attempt_fee,
        case
            -- Priced by the attempt, not by seconds. So 0 always means that nothing is due.
            when owes_attempt_fee then null
            when call_key is null and continues_key is null or own_outcome <> 'answered' then 0
            when record_key is null then own_seconds
            -- The record charges without saying for how long. It gets the tolerance if it needs it.
            when billed_seconds is null or billed_seconds = 0 and billed_amount > 0
                then if(billed_amount > {{ contract_charge('own_seconds') }}, tolerated_seconds, own_seconds)
            -- Our log gives no talk time to set against the vendor's.
            when talk_ms is null then billed_seconds
            when billed_seconds <= tolerated_seconds then billed_seconds
            when own_talk_ms < free_under_ms then 0
            else greatest(own_seconds, first_increment_s)
        end::integer as expected_seconds
    from with_fees
),

charged as (
    select
        *,
        if(owes_attempt_fee, attempt_fee_units::hugeint * 60, {{ charge_ticks('expected_seconds') }}) as ticks
    from timed
),

reversed as (
    select record_key, sum(credit) as credit from {{ ref('int_reversals') }}
    group by record_key
)

select
    coalesce(charged.record_key, charged.call_key) as row_key,
    charged.* exclude (
        stamped_at, rated_at, rated_e164, short_code, first_digit, rating_prefix, has_valid_caller, vendor_date,
        billing_cycle, began_a_band_earlier, band_number, band_ends_at, next_time_band, next_band, splits_at_bands,
        agreed_fee_units, minimum_s, free_under_ms, attempt_fee_units, agreed_first_s, agreed_next_s, listed_first_s,
        talk_ms, own_seconds, tolerated_seconds, owes_attempt_fee, ticks, caller_text, callee_text
    ),
    if(charged.caller_e164 is null, charged.caller_text, null) as caller_text,
    if(charged.callee_e164 is null, charged.callee_text, null) as callee_text,
    coalesce(charged.vendor_date, charged.stamped_at::date) as vendor_date,
    coalesce(charged.billing_cycle, date_trunc('month', charged.stamped_at)::date) as billing_cycle,
    own_batches.file as own_file,
    vendor_batches.file as vendor_file,
    reversed.credit::decimal(18, 8) as reversed_amount,
    -- A record that gives no charge, and too many seconds, would cost this.
    case
        when charged.billed_amount is null and charged.billed_seconds > charged.expected_seconds
            then {{ contract_charge('charged.billed_seconds') }}
    end as implied_amount,
    {{ rounded_charge('charged.ticks') }} as expected_amount
from charged
left join reversed on charged.record_key = reversed.record_key
left join {{ ref('stg_call_batches') }} as own_batches on charged.own_batch_id = own_batches.batch_id
left join {{ ref('stg_call_batches') }} as vendor_batches on charged.vendor_batch_id = vendor_batches.batch_id

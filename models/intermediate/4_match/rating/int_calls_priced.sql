{{ config(materialized='partitioned', meta={'is_searched': true}) }}

with rated as (
    select calls.*, prices.* exclude (class_key)
    from {{ ref('int_calls_to_rate') }} as calls
    left join {{ ref('int_class_prices') }} as prices on calls.class_key = prices.class_key
),

timed as (
    select
        *,
        coalesce(
            stated_seconds,
            {{ billable_seconds('vendor_duration_ms - fraction_ms', 'first_increment_s', 'next_increment_s') }}
        )::integer as billed_seconds,
        -- A later CDR of a long call is due for the talk time that the earlier ones left.
        coalesce(own_talk_ms, talk_left_ms) as talk_ms,
        {{ own_seconds('talk_ms') }} as own_seconds,
        -- A call that was answered lasted a moment, even where our log rounds that to nothing.
        case
            when own_talk_ms + tolerance_ms < free_under_ms then 0
            else {{ tolerated_seconds('talk_ms') }}
        end as tolerated_seconds,
        attempt_fee_units > 0 and own_outcome <> 'answered' as owes_attempt_fee
    from rated
),

-- Where a CDR does not show the seconds that it charges for, it gets the tolerance only if its charge needs it.
-- No CDR shows the seconds of a part that has its own increments.
untolerated as (
    select
        *,
        case when parts is not null then {{ whole_seconds('least(talk_ms, vendor_duration_ms)', 'billed_seconds') }} end
            as own_timed_seconds,
        case
            when billed_amount > 0 and (parts is not null or coalesce(billed_seconds, 0) = 0)
                then {{ charge_ticks(
                    'if(billed_seconds between 1 and tolerated_seconds, billed_seconds, own_seconds)', 'own_timed_seconds'
                ) }}
        end as own_ticks
    from timed
),

due as (
    select
        *,
        own_ticks is not null and billed_amount > {{ rounded_charge('own_ticks') }} as needs_tolerance,
        case
            -- Priced by the attempt, not by seconds. So 0 always means that nothing is due.
            when owes_attempt_fee then null
            when call_key is null and continues_key is null or own_outcome <> 'answered' then 0
            when record_key is null then own_seconds
            when billed_seconds is null or billed_seconds = 0 and billed_amount > 0
                then if(needs_tolerance, tolerated_seconds, own_seconds)
            -- Our log gives no talk time to set against the vendor's.
            when talk_ms is null then billed_seconds
            when billed_seconds <= tolerated_seconds then billed_seconds
            when own_talk_ms < free_under_ms then 0
            else greatest(own_seconds, first_increment_s)
        end::integer as expected_seconds,
        case
            when parts is null then null
            when not needs_tolerance then own_timed_seconds
            else least(
                {{ whole_seconds('talk_ms + tolerance_ms', 'billed_seconds') }},
                if(next_increment_s = 0, null, expected_seconds)
            )
        end::integer as timed_seconds
    from untolerated
),

-- With no rate to go by, seconds that are not due are still worth what the CDR itself charges for a second.
with_own_rates as (
    select
        * replace (case
            when
                rate_key is null and expected_seconds > 0 and billed_amount > 0
                and billed_seconds > if(has_increments, expected_seconds, {{ longest_billing('expected_seconds') }})
                then (
                    (
                        greatest({{ rate_units('billed_amount') }} - coalesce(fee_units, 0), 0)::hugeint * 60
                        + billed_seconds
                        - 1
                    )
                    // billed_seconds
                )::bigint
            else rate_units
        end as rate_units)
    from due
),

charged as (
    select
        *,
        case
            when owes_attempt_fee then attempt_fee_units::hugeint * 60
            when longest_ms is null and vendor is not null then 0
            else {{ charge_ticks('expected_seconds') }}
        end as ticks,
        -- A CDR that gives no charge, and too many seconds, would cost this.
        case
            when billed_amount is null and billed_seconds > expected_seconds
                then {{ charge_ticks('billed_seconds', 'billed_seconds') }}
        end as implied_ticks
    from with_own_rates
),

reversed as (
    select record_key, sum(credit) as credit from {{ ref('int_reversals') }}
    group by record_key
)

select
    coalesce(charged.record_key, charged.call_key) as row_key,
    charged.* exclude (
        tariff, stamped_at, rated_at, longest_ms, class, class_key, caller_text, callee_text, vendor_date,
        billing_cycle, deck_sheet, first_rate_units, fee_units, is_fee_stated, marked_fee_units, minimum_units,
        maximum_units, has_increments, first_increment_s, next_increment_s, tolerance_ms, fraction_ms, free_under_ms,
        attempt_fee_units, has_decimals, has_rounding, decimals, rounding, parts, talk_ms, own_seconds,
        tolerated_seconds, owes_attempt_fee, own_timed_seconds, own_ticks, needs_tolerance, ticks,
        implied_ticks
    ),
    if(charged.caller_e164 is null, charged.caller_text, null) as caller_text,
    if(charged.callee_e164 is null, charged.callee_text, null) as callee_text,
    coalesce(charged.vendor_date, charged.stamped_at::date) as vendor_date,
    coalesce(charged.billing_cycle, date_trunc('month', charged.stamped_at)::date) as billing_cycle,
    own_batches.file as own_file,
    vendor_batches.file as vendor_file,
    reversed.credit::decimal(18, 8) as reversed_amount,
    {{ rounded_charge('charged.implied_ticks') }} as implied_amount,
    coalesce(try_cast(charged.ticks as bigint) // 60, try_cast(charged.ticks // 60 as bigint)) as unrounded_units,
    {{ rounded_charge('charged.ticks') }} as expected_amount
from charged
left join reversed on charged.record_key = reversed.record_key
left join {{ ref('stg_call_batches') }} as own_batches on charged.own_batch_id = own_batches.batch_id
left join {{ ref('stg_call_batches') }} as vendor_batches on charged.vendor_batch_id = vendor_batches.batch_id

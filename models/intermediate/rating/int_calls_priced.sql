{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}) }}

-- Cycles and decks go by the vendor's timestamp. A call that it did not list goes by ours.
with calls as (
    select
        *,
        coalesce(vendor_connected_at, own_answered_at, own_initiated_at) as rated_at,
        callee_e164::varchar as rated_digits
    from {{ ref('int_calls') }}
),

placed as (
    select
        calls.*,
        left(calls.rated_digits, lengths.stem_length) as stem,
        case
            when not starts_with(calls.rated_digits, '1') or called.country <> 'US' then 'international'
            when called.state = calling.state then 'intrastate'
            when called.state <> calling.state then 'interstate'
            when calls.callee_e164 is not null then 'indeterminate'
        end as jurisdiction
    from calls
    left join {{ ref('int_stem_lengths') }} as lengths
        on calls.vendor = lengths.vendor and left(calls.rated_digits, 1) = lengths.first_digit
    left join {{ ref('nanp_area_codes') }} as called on {{ area_code('calls.callee_e164') }} = called.area_code
    left join {{ ref('nanp_area_codes') }} as calling on {{ area_code('calls.caller_e164') }} = calling.area_code
),

-- A term that nobody stated is taken at its finest. Claims that rest on it are held later.
with_terms as (
    select
        placed.*,
        calendar.vendor_date,
        calendar.billing_cycle,
        calendar.currency,
        calendar.tolerance_ms,
        coalesce(rates.first_increment_s, calendar.first_increment_s) is not null as has_increments,
        coalesce(rates.first_increment_s, calendar.first_increment_s, 1) as first_increment_s,
        coalesce(rates.next_increment_s, calendar.next_increment_s, 1) as next_increment_s,
        calendar.decimals is not null as has_decimals,
        calendar.rounding is not null as has_rounding,
        coalesce(calendar.decimals, 8) as decimals,
        coalesce(calendar.rounding, if(calendar.decimals is null, 'up', 'half_up')) as rounding,
        rates.rate_key,
        rates.prefix,
        rates.destination,
        rates.deck_file,
        rates.deck_line,
        rates.first_rate_units,
        rates.fee_units,
        {{ rate_for('placed.jurisdiction', 'rates') }} as rate_units
    from placed
    left join {{ ref('int_vendor_calendar') }} as calendar
        on placed.vendor = calendar.vendor and {{ quarter_hour('placed.rated_at') }} = calendar.utc_quarter
    left join {{ ref('int_stem_rates') }} as stems
        on
            placed.vendor = stems.vendor and placed.direction = stems.direction and placed.stem = stems.stem
            and placed.rated_at >= stems.valid_from and placed.rated_at < stems.valid_until
    left join {{ ref('int_rates') }} as rates on stems.rate_key = rates.rate_key
),

timed as (
    select
        *,
        coalesce(
            stated_seconds, {{ billable_seconds('vendor_duration_ms', 'first_increment_s', 'next_increment_s') }}
        )::integer as billed_seconds,
        {{ billable_seconds('own_talk_ms', 'first_increment_s', 'next_increment_s') }} as own_seconds,
        {{ billable_seconds('greatest(own_talk_ms + tolerance_ms, 1)', 'first_increment_s', 'next_increment_s') }}
            as tolerated_seconds,
        case
            when call_key is null or own_outcome <> 'answered' then 0
            when record_key is null then own_seconds
            -- Our log gives no talk time to set against the vendor's.
            when own_talk_ms is null then billed_seconds
            when billed_seconds <= tolerated_seconds then billed_seconds
            when billed_seconds is null then tolerated_seconds
            else greatest(own_seconds, first_increment_s)
        end::integer as expected_seconds
    from with_terms
),

reversed as (
    select record_key, sum(credit) as credit from {{ ref('int_reversals') }}
    group by record_key
)

select
    coalesce(timed.record_key, timed.call_key) as row_key,
    timed.* exclude (
        rated_at, rated_digits, stem, vendor_date, billing_cycle, own_seconds, tolerated_seconds,
        caller_text, callee_text
    ),
    if(timed.caller_e164 is null, timed.caller_text, null) as caller_text,
    if(timed.callee_e164 is null, timed.callee_text, null) as callee_text,
    coalesce(timed.vendor_date, timed.rated_at::date) as vendor_date,
    coalesce(timed.billing_cycle, date_trunc('month', timed.rated_at)::date) as billing_cycle,
    own_batches.file as own_file,
    vendor_batches.file as vendor_file,
    reversed.credit::decimal(18, 8) as reversed_amount,
    {{ rounded_charge(charge_ticks('timed.expected_seconds')) }} as expected_amount
from timed
left join reversed on timed.record_key = reversed.record_key
left join {{ ref('stg_batches') }} as own_batches on timed.own_batch_id = own_batches.batch_id
left join {{ ref('stg_batches') }} as vendor_batches on timed.vendor_batch_id = vendor_batches.batch_id

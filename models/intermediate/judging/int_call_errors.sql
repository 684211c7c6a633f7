with overcharges as (
    select * from {{ ref('int_overcharges') }}
),

by_seconds as (
    select
        overcharges.record_key,
        overcharges.seconds_cause as error_type,
        case
            when overcharges.seconds_cause <> 'duration_overbilled' then null
            when overcharges.billed_seconds - overcharges.expected_seconds >= 1800 then 'hung_call'
            when overcharges.billed_seconds <= {{ billable_seconds(
                'own_talk_ms + tolerance_ms + epoch_ms(own_answered_at) - epoch_ms(own_initiated_at)',
                'first_increment_s', 'next_increment_s'
            ) }} then 'ring_time'
        end as error_subtype,
        overcharges.seconds_amount as amount,
        case
            when missing.record_key is not null then 'logs_incomplete'
            when overcharges.has_cheaper_pairing then 'ambiguous_match'
        end as hold_reason,
        case
            when missing.record_key is not null then missing.detail
            when overcharges.has_cheaper_pairing then 'Another plausible pairing of these calls lowers the claim'
        end as hold_detail,
        case overcharges.seconds_cause
            when 'phantom_call' then 'Our logs have no such call.'
            when 'duplicate_charge'
                then 'The same call is already billed' || coalesce(' as record ' || original_record_id, '') || '.'
            when 'unanswered_billed' then 'Our log shows that the call was not answered.'
            else
                'Billed ' || overcharges.billed_seconds || ' s' || coalesce(' at ' || overcharges.increments_used, '')
                || '. Our ' || printf('%g', overcharges.own_talk_ms / 1000) || ' s of talk bill as '
                || overcharges.expected_seconds || ' s at ' || overcharges.first_increment_s || '/'
                || overcharges.next_increment_s || '.'
        end as explanation
    from overcharges
    left join {{ ref('int_missing_calls') }} as missing on overcharges.record_key = missing.record_key
    where overcharges.seconds_amount > 0
),

by_pricing as (
    select
        overcharges.record_key,
        causes.error_type,
        causes.error_subtype,
        overcharges.pricing_amount as amount,
        case
            when rates.is_contradicted then 'The decks give prefix ' || rates.prefix || ' two rates from the same date'
            when overcharges.vendor_connected_at >= rates.maybe_dropped_at
                then 'A newer deck leaves out prefix ' || rates.prefix || '. Set deck_update to replace or amend'
            when causes.error_type = 'wrong_jurisdiction' and overcharges.is_withheld_policy
                then 'The vendor shows no caller, and the contract may rate such calls as indeterminate'
        end as hold_detail,
        if(hold_detail is null, null, 'term_not_stated') as hold_reason,
        'Charged by '
        || causes.basis
        || coalesce(', ' || {{ as_text(rate_of('causes.used_units')) }} || ' a minute', '')
        || '. The contract gives ' || {{ as_text(rate_of('overcharges.rate_units')) }} || ' a minute for prefix '
        || overcharges.prefix || ', ' || overcharges.jurisdiction || ' (line ' || overcharges.deck_line || ' of '
        || overcharges.deck_file || ').' as explanation
    from overcharges
    inner join {{ ref('int_pricing_causes') }} as causes on overcharges.record_key = causes.record_key
    left join {{ ref('int_rates') }} as rates on overcharges.rate_key = rates.rate_key
),

by_unstated_increments as (
    select
        record_key,
        'wrong_increment' as error_type,
        'unstated' as error_subtype,
        unstated_increment_amount as amount,
        'term_not_stated' as hold_reason,
        'Neither the settings nor the deck state the vendor''s increments' as hold_detail,
        'Billed more than the ' || expected_seconds || ' s of the call, by no more than increments could explain.'
            as explanation
    from overcharges
    where unstated_increment_amount > 0
),

by_unstated_rounding as (
    select
        record_key,
        'wrong_rounding' as error_type,
        'unstated' as error_subtype,
        unstated_rounding_amount as amount,
        'term_not_stated' as hold_reason,
        'The settings do not state the vendor''s decimals and rounding' as hold_detail,
        'Billed more than the exact ' || {{ as_text('expected_amount') }} || ', by no more than rounding could explain.'
            as explanation
    from overcharges
    where unstated_rounding_amount > 0
),

errors as (
    select * from by_seconds
    union all by name
    select * from by_pricing
    union all by name
    select * from by_unstated_increments
    union all by name
    select * from by_unstated_rounding
)

select
    errors.*,
    overcharges.vendor,
    coalesce(overcharges.stated_invoice_id, invoice_days.invoice_id) as invoice_id,
    overcharges.vendor_record_id,
    overcharges.day as call_date,
    overcharges.billing_cycle,
    overcharges.currency,
    overcharges.vendor_file as file,
    overcharges.vendor_line as line,
    -- What the record says, not where it was delivered, so that an error keeps its id when a file is resent.
    concat_ws(
        ' ', overcharges.vendor_record_id, overcharges.stated_invoice_id, overcharges.vendor_connected_at,
        overcharges.callee_e164, overcharges.callee_text, overcharges.billed_amount
    ) as subject
from errors
inner join overcharges on errors.record_key = overcharges.record_key
left join {{ ref('int_invoice_days') }} as invoice_days
    on overcharges.vendor = invoice_days.vendor and overcharges.vendor_date = invoice_days.vendor_date

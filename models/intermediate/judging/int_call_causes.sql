{{ config(materialized='view') }}

with overcharges as not materialized (
    select * from {{ ref('int_overcharges_to_judge') }}
),

priced as (
    select
        causes.*,
        overcharges.* exclude (record_key),
        rates.is_contradicted,
        rates.maybe_dropped_at,
        'line ' || overcharges.deck_line || ' of ' || overcharges.deck_file as deck_row
    from {{ ref('int_pricing_causes') }} as causes
    inner join overcharges on causes.record_key = overcharges.record_key
    left join {{ ref('int_deck_rows') }} as rates on overcharges.deck_row_key = rates.rate_key
),

by_pricing as (
    select
        record_key,
        error_type,
        error_subtype,
        amount,
        practice,
        case
            when is_contradicted then 'The decks give prefix ' || prefix || ' two rates from the same date'
            when vendor_connected_at >= maybe_dropped_at
                then 'A newer deck leaves out prefix ' || prefix || '. Set deck_update to replace or amend'
            when may_be_agreed then 'The settings do not say whether the vendor rates on the dialled number or the LRN'
            when error_type = 'wrong_jurisdiction' and is_withheld_policy
                then 'The vendor shows no caller, and the contract may rate such calls as indeterminate'
            when error_subtype = 'origin' and day_shows_callers and not vendor_shows_caller
                then 'The vendor shows no caller, and the contract may surcharge such calls'
        end as unstated_term,
        -- Any of the day's numbers may have been ported to a dearer prefix.
        rates_on_lrn and not day_shows_lrns and error_type = 'wrong_rate' as lacks_lrn,
        case when unstated_term is not null then 'term_not_stated' when lacks_lrn then 'logs_incomplete' end
            as hold_reason,
        coalesce(
            unstated_term, if(lacks_lrn, 'The vendor rates on the LRN, which neither side''s records give', null)
        ) as hold_detail,
        case
            when error_subtype = 'repeated'
                then
                    'The connect fee of ' || {{ as_text(rate_of('fee_units')) }} || ' (' || deck_row
                    || ') is charged twice.'
            when error_subtype = 'uncontracted'
                then
                    'The charge includes a fee of ' || {{ as_text('amount') }} || ' a call that is not on '
                    || deck_row || '.'
            when error_type = 'wrong_rounding'
                then
                    'The charge is ' || practice || '. The contract rounds '
                    || concat_ws(
                        ' ', if(has_rounding, replace(rounding, '_', ' '), null),
                        if(has_decimals, 'to ' || decimals || ' decimals', null)
                    )
                    || ', which gives ' || {{ as_text('net_amount - pricing_amount') }} || ' for '
                    || priced_seconds || ' s.'
            when error_type = 'wrong_increment'
                then
                    'The charge is what ' || basis || ' give. The contract has ' || first_increment_s || '/'
                    || next_increment_s || '.'
            else
                'Charged ' || {{ as_text(rate_of('used_units')) }} || ' a minute, ' || basis
                || '. The contract gives ' || {{ as_text(rate_of('rate_units')) }} || ' a minute'
                || if(fee_units > 0, ' and a fee of ' || {{ as_text(rate_of('fee_units')) }}, '')
                || ' for prefix ' || prefix || if(error_type = 'wrong_jurisdiction', ', ' || jurisdiction, '')
                || ' (' || deck_row || ').'
                || if(coalesce(billed_seconds, 0) = 0, ' The record gives no seconds, so ours are used.', '')
        end as explanation
    from priced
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
    select * from {{ ref('int_seconds_causes') }}
    union all by name
    select * exclude (unstated_term, lacks_lrn) from by_pricing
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
    overcharges.vendor_date,
    -- Where the calls went, as a finding names it. A North American deck is too fine for that.
    coalesce(
        if(overcharges.callee_e164::varchar like '1%', left(overcharges.callee_e164::varchar, 4), null),
        overcharges.prefix
    ) as destination_code,
    overcharges.vendor_file as file,
    overcharges.vendor_line as line,
    overcharges.first_twin,
    -- What the record says, not where it was delivered, so that an error keeps its id when a file is resent.
    concat_ws(
        ' ', overcharges.vendor_record_id, overcharges.stated_invoice_id, overcharges.vendor_connected_at,
        overcharges.callee_e164, overcharges.callee_text, overcharges.billed_amount
    ) as subject
from errors
inner join overcharges on errors.record_key = overcharges.record_key
left join {{ ref('int_invoice_days') }} as invoice_days
    on overcharges.vendor = invoice_days.vendor and overcharges.vendor_date = invoice_days.vendor_date

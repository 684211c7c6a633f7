-- Why a record bills seconds that are not due.
with overbilled as (
    select
        overcharges.*,
        -- Where calls that rang for other times have the same excess, it was added to all of them alike.
        count(if(overcharges.ring_ms > 0 and not overcharges.fits_ring_time, 1, null)) over same_excess
        < greatest(2, count(*) over same_excess / 4) as may_be_ringing
    from (
        {{ with_invoice(ref('int_overcharges_to_diagnose'), stated='original_invoice_id', alias='first_invoice_id') }}
    ) as overcharges
    where overcharges.seconds_amount > 0
    window same_excess as (
        partition by overcharges.vendor, overcharges.pool, overcharges.billed_seconds - overcharges.expected_seconds
    )
),

-- An inventory that lists none of a vendor's numbers says nothing about them.
inventoried as (
    select distinct vendor from {{ ref('int_numbers_held') }}
),

-- A call that our switch answered was ours to pay for, whatever the inventory says.
not_ours as (
    select overbilled.record_key, count(held.number_e164) > 0 as is_listed
    from overbilled
    semi join inventoried on overbilled.vendor = coalesce(inventoried.vendor, overbilled.vendor)
    left join {{ ref('int_numbers_held') }} as held on overbilled.callee_e164 = held.number_e164
    where overbilled.direction = 'inbound' and overbilled.seconds_cause = 'phantom_call' and callee_e164 is not null
    group by overbilled.record_key
    having
        not bool_or(
            held.number_e164 is not null
            and coalesce(held.held_from <= overbilled.vendor_date, true)
            and coalesce(held.held_until >= overbilled.vendor_date, true)
        )
),

named as (
    select
        overbilled.*,
        case
            when not_ours.record_key is not null then 'inbound_not_ours'
            when seconds_cause = 'duplicate_charge' and invoice_id <> first_invoice_id then 'rebilled_call'
            when seconds_cause = 'unanswered_billed' and billed_seconds = 0 then 'wrong_connect_fee'
            else seconds_cause
        end as error_type,
        case
            when error_type = 'wrong_connect_fee' then 'unanswered'
            when error_type <> 'duration_overbilled' then null
            when billed_seconds - expected_seconds >= 1800 then 'hung_call'
            when expected_seconds = 0 then 'free_call'
            when fits_ring_time and may_be_ringing then 'ring_time'
        end as error_subtype,
        -- A number that the inventory never mentions may only have been left out of it.
        coalesce(not_ours.is_listed, false) as needs_no_log
    from overbilled
    left join not_ours on overbilled.record_key = not_ours.record_key
)

select
    named.record_key,
    error_type,
    error_subtype,
    seconds_amount as amount,
    needs_no_log,
    case error_type
        when 'wrong_increment'
            then 'billed ' || increments_used || ', not ' || first_increment_s || '/' || next_increment_s
        when 'rebilled_call' then 'already billed on invoice ' || first_invoice_id
    end as practice,
    case error_type
        when 'phantom_call' then 'Our logs have no such call.'
        when 'inbound_not_ours' then 'We did not hold +' || callee_e164 || ' on ' || vendor_date || '.'
        when 'duplicate_charge'
            then 'The same call is already billed' || coalesce(' as record ' || original_record_id, '') || '.'
        when 'rebilled_call'
            then
                'The same call is billed on invoice ' || first_invoice_id
                || coalesce(' as record ' || original_record_id, '') || ', and was not reversed.'
        when 'unanswered_billed' then 'Our log shows that the call was not answered.'
        when 'wrong_connect_fee' then 'A fee is charged for a call that was not answered.'
        else
            'Billed ' || coalesce(nullif(billed_seconds, 0) || ' s', {{ as_text('billed_amount') }})
            || coalesce(' at ' || increments_used, '')
            || if(continues_key is null, '. Our ', '. The call''s earlier records leave at most ')
            || {{ seconds_text('own_talk_ms') }}
            || if(continues_key is null, ' s of talk bill as ', ' s of talk, which bill as ')
            || expected_seconds || ' s'
            || if(has_increments and expected_seconds > 0, ' at ' || first_increment_s || '/' || next_increment_s, '')
            || '.'
            || case error_subtype
                when 'ring_time' then ' The call rang for ' || {{ seconds_text('ring_ms') }} || ' s.'
                when 'hung_call' then ' The charge ran on after we hung up.'
                when 'free_call' then ' So short a call is free by contract.'
                else ''
            end
    end
    || if(
        expected_seconds = 0 and fair_amount > 0,
        ' Only the attempt fee of ' || {{ as_text('fair_amount') }} || ' is due.', ''
    )
    || if(rate_key is null and expected_seconds > 0, ' No deck has a rate, so the CDR''s own rate is used.', '')
    || if(is_charge_implied, ' The CDR gives no charge, so its seconds are priced by the contract.', '')
        as explanation
from named

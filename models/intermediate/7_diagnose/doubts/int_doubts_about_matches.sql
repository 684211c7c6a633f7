{% set timer_s = var('timer_noise_ms') // 1000 %}
{% set step_s = 6 %} {# lengths are compared in steps of this #}
{% set handover_s = 60 %} {# a transferred or parked call is picked up within this time #}

-- Facts that show another way to match a CDR: a call or a CDR beside it that could account for its seconds.
with suspects as (
    select differences.claim_key, overcharges.*
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    inner join {{ ref('int_differences') }} as differences on overcharges.record_key = differences.record_key
    where differences.layer = 'seconds' and not differences.needs_no_log
),

unlogged as (
    select * from suspects
    where seconds_cause in ('phantom_call', 'unanswered_billed')
),

too_long as (
    select * from suspects
    where seconds_cause in ('duration_overbilled', 'wrong_increment')
),

unbilled as materialized (
    select calls.*
    from {{ ref('int_unbilled_calls', days='nearby') }} as calls
    where calls.day in (select unnest([suspects.day - 1, suspects.day, suspects.day + 1]) from suspects)
),

for_other_vendors as (
    select unlogged.claim_key, calls.vendor
    from unlogged
    asof inner join (
        select * from unbilled
        where vendor is not null and callee_e164 in (select unlogged.callee_e164 from unlogged)
        qualify row_number() over (partition by callee_e164, began_at order by vendor, talk_ms) = 1
    ) as calls on unlogged.callee_e164 = calls.callee_e164 and unlogged.latest_dial_at >= calls.began_at
    where
        calls.began_at >= unlogged.earliest_at and calls.vendor <> unlogged.vendor and unlogged.billed_seconds > 0
        and coalesce(
            unlogged.billed_seconds - calls.talk_ms // 1000
            between -{{ timer_s }} and if(unlogged.has_increments, unlogged.first_increment_s, 60) + {{ timer_s }},
            true
        )
),

-- Lengths are compared in steps of a few seconds. A call with no caller, or no called number, could be anyone's.
with_same_time_and_length as (
    select cdrs.claim_key
    from (
        select
            *,
            unnest(range(
                (coalesce(vendor_duration_ms // 1000, billed_seconds - least(first_increment_s, 60)) - {{ timer_s }})
                // {{ step_s }},
                (coalesce(vendor_duration_ms // 1000, billed_seconds) + {{ timer_s }}) // {{ step_s }} + 1
            )) as steps
        from (select *, unnest([caller_e164, 0]) as caller from unlogged) as with_callers
        where vendor in (select vendor from unbilled)
    ) as cdrs
    asof inner join unbilled as calls
        on
            cdrs.vendor = calls.vendor and cdrs.steps = calls.talk_ms // 1000 // {{ step_s }}
            and cdrs.caller = if(calls.callee_e164 is null, 0, coalesce(calls.caller_e164, 0))
            and cdrs.latest_dial_at >= calls.began_at
    where calls.began_at >= cdrs.earliest_at
),

-- After a transfer, the rest of a call is in another row of ours, or in another CDR. That row has the call's id or
-- one of its numbers, or it is on the trunk with no number.
loose_rows as (
    select
        vendor, began_at, talk_ms,
        unnest([hash(own_call_id), hash(caller_e164), hash(callee_e164), hash(if(callee_e164 is null, vendor, null))])
            as link
    from unbilled
    union all
    select
        vendor, began_at, (billed_seconds - first_increment_s) * 1000::bigint as talk_ms,
        unnest([hash(caller_e164, 'cdr'), hash(callee_e164, 'cdr')]) as link
    from {{ ref('int_overcharges', days='nearby') }}
    where seconds_cause in ('phantom_call', 'unanswered_billed') and seconds_amount > 0 and caller_e164 is not null
),

transferred as (
    select cdrs.claim_key
    from (
        select
            *,
            unnest([
                hash(own_call_id), hash(if(direction = 'inbound', caller_e164, callee_e164)), hash(vendor),
                hash(caller_e164, 'cdr'), hash(callee_e164, 'cdr')
            ]) as link
        -- A call on an unknown trunk may be this vendor's.
        from (select *, unnest([vendor, '']) as carrier from too_long) as with_carriers
    ) as cdrs
    asof inner join (
        select coalesce(vendor, '') as carrier, link, began_at, min(talk_ms) as talk_ms from loose_rows
        where link <> hash(null) and (vendor is null or vendor in (select too_long.vendor from too_long))
        group by all
    ) as loose
        on
            cdrs.carrier = loose.carrier and cdrs.link = loose.link
            and cdrs.own_ended_at - to_seconds({{ timer_s + 1 }}) <= loose.began_at
    where
        loose.began_at <= cdrs.own_ended_at + to_seconds({{ handover_s }})
        and loose.talk_ms <= (cdrs.billed_seconds + {{ step_s }}) * 1000::bigint - cdrs.own_talk_ms
),

-- A vendor can add up a day's calls to one number in one CDR. Our other calls to that number then have no CDR.
summed as (
    select too_long.claim_key
    from too_long
    inner join (
        select vendor, day, callee_e164, sum(talk_ms) as talk_ms from unbilled
        group by all
    ) as calls
        on too_long.vendor = calls.vendor and too_long.day = calls.day and too_long.callee_e164 = calls.callee_e164
    where
        too_long.billed_seconds * 1000::bigint - too_long.own_talk_ms
        between calls.talk_ms - {{ timer_s * 1000 }} and 2 * calls.talk_ms
),

facts as (
    select
        suspects.claim_key,
        [
            if(
                for_other_vendors.claim_key is not null,
                (
                    'other_vendor', for_other_vendors.vendor,
                    'We logged a call to this number at this time for ' || for_other_vendors.vendor
                    || ', which did not bill it'
                ), null
            ),
            if(
                fits_unknown_trunk,
                ('unknown_trunk', null, 'We logged such a call on a trunk that no vendor''s settings name'), null
            ),
            if(
                fits_other_number or suspects.claim_key in (select claim_key from with_same_time_and_length),
                (
                    'other_number',
                    null,
                    'An unbilled call of ours is very like this CDR, but has another number or time'
                ),
                null
            ),
            if(
                is_during_our_call and seconds_cause in ('phantom_call', 'unanswered_billed'),
                ('part_of_a_call', null, 'The CDR begins and ends during a call of ours to the same number'), null
            ),
            if(
                suspects.claim_key in (select claim_key from transferred),
                (
                    'part_of_a_call', null,
                    'The CDR is longer than our call, and another call or CDR begins just as our call ends'
                ), null
            ),
            if(
                suspects.claim_key in (select claim_key from summed),
                ('part_of_a_call', null, 'The extra seconds fit our other calls to this number, which have no CDR'),
                null
            ),
            if(
                is_unlike_first_record,
                (
                    'second_record',
                    null,
                    'The vendor has a second CDR of this call, with another time, charge or direction'
                ),
                null
            ),
            if(
                seconds_cause = 'phantom_call' and billed_seconds = 0,
                ('second_record', 'no seconds', 'These CDRs have a charge but no seconds, and no call in our logs'),
                null
            ),
            if(
                has_cheaper_pairing,
                ('other_pairing', null, 'These calls can be matched in another way, which lowers the claim'),
                null
            )
        ]::struct(doubt_type varchar, trait varchar, seen varchar)[] as doubts
    from suspects
    left join for_other_vendors on suspects.claim_key = for_other_vendors.claim_key
)

select claim_key, unnest(list_filter(doubts, lambda doubt: doubt is not null), recursive := true) -- noqa: AL03
from facts

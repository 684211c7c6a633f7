-- Finds the overcharges that a call missing from our logs could explain.
with suspects as (
    select * from {{ ref('int_overcharges_to_judge') }}
    where seconds_amount > 0 and not shares_call_id
),

logs as (
    select distinct vendor, unnest(feeds) as feed from {{ ref('int_vendor_logs') }}
),

in_gaps as (
    select
        suspects.record_key,
        'Our log ' || gaps.feed || ' does not cover this time: ' || gaps.reason as detail
    from suspects
    inner join logs on suspects.vendor = logs.vendor
    inner join {{ ref('int_feed_gaps') }} as gaps
        on logs.feed = gaps.feed and suspects.latest_at >= gaps.gap_from and suspects.earliest_at < gaps.gap_until
    -- Beside an answered call from the same caller, the missing one would be a redial through the same switch.
    where
        suspects.own_outcome is distinct from 'answered'
        or suspects.own_feed = gaps.feed
        or not suspects.vendor_shows_caller
),

in_rejected_rows as (
    select
        suspects.record_key,
        'Line ' || rejected.line || ' of ' || rejected.file || ' was refused, and may be this call' as detail
    from suspects
    inner join {{ ref('int_rejected_calls') }} as rejected
        on suspects.callee_e164 % 10000000 = rejected.last_digits
    semi join logs on suspects.vendor = logs.vendor and rejected.feed = logs.feed
    where suspects.earliest_at between rejected.first_at - interval 1 day and rejected.last_at + interval 1 day
),

of_an_unlogged_kind as (
    select
        suspects.record_key,
        if(logged.lists_calls, 'Our logs list no unanswered calls', 'Our logs list no inbound calls')
        || ' for this vendor' as detail
    from suspects
    inner join {{ ref('int_vendor_logs') }} as logged
        on suspects.vendor = logged.vendor and suspects.direction = logged.direction
    where
        suspects.call_key is null
        and (
            suspects.direction = 'inbound' and not logged.lists_calls
            or suspects.billed_seconds = 0 and logged.lists_calls and not logged.lists_attempts
        )
),

causes as (
    select * from in_gaps
    union all
    select * from of_an_unlogged_kind
    union all
    select * from in_rejected_rows
    union all
    select record_key, 'No call log covers this vendor' as detail
    from suspects
    where vendor not in (select vendor from logs)
    union all
    select record_key, 'We logged such a call on a trunk that no vendor''s settings name' as detail
    from suspects
    where fits_unknown_trunk
)

select record_key, min(detail) as detail
from causes
group by record_key

-- Finds the overcharges that a call missing from our logs could explain.
with suspects as (
    select * from {{ ref('int_overcharges') }}
    where seconds_amount > 0 and not shares_call_id
),

-- A feed with no vendor of its own may carry any vendor's calls.
logs as (
    select vendors.vendor, feeds.feed
    from {{ ref('stg_vendors') }} as vendors
    inner join {{ ref('stg_feeds') }} as feeds
        on feeds.kind = 'call_log' and vendors.vendor = coalesce(feeds.vendor, vendors.vendor)
    union
    select days.vendor, batches.feed
    from {{ source('ledger', 'batch_days') }} as days
    inner join {{ ref('stg_batches') }} as batches on days.batch_id = batches.batch_id
    where batches.kind = 'call_log' and batches.status = 'loaded'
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
    inner join {{ ref('stg_batches') }} as batches on rejected.batch_id = batches.batch_id
    semi join logs on suspects.vendor = logs.vendor and batches.feed = logs.feed
    where suspects.earliest_at between rejected.first_at - interval 1 day and rejected.last_at + interval 1 day
),

logged as (
    select vendor, direction, sum(own_calls) as calls, sum(own_calls - answered_calls) as attempts
    from {{ ref('int_daily_totals') }}
    group by all
),

-- Some switches log only outbound calls, or only those that were answered.
of_an_unlogged_kind as (
    select
        suspects.record_key,
        if(logged.calls = 0, 'Our logs list no inbound calls', 'Our logs list no unanswered calls')
        || ' for this vendor' as detail
    from suspects
    inner join logged on suspects.vendor = logged.vendor and suspects.direction = logged.direction
    where
        suspects.call_key is null
        and (
            suspects.direction = 'inbound' and logged.calls = 0
            or suspects.billed_seconds = 0 and logged.calls > 0 and logged.attempts = 0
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
    where
        vendor not in (
            select vendor from logs
            where vendor is not null
        )
    union all
    select record_key, 'We logged such a call on a trunk that no vendor''s settings name' as detail
    from suspects
    where fits_unknown_trunk
)

select record_key, min(detail) as detail
from causes
group by record_key

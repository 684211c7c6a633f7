-- Facts that show a hole in our logs where this call would be. No confirmation overrules them.
with suspects as (
    select differences.claim_key, overcharges.*
    from {{ ref('int_overcharges_to_diagnose') }} as overcharges
    inner join {{ ref('int_differences') }} as differences on overcharges.record_key = differences.record_key
    -- A second CDR with the first one's id is that call, whatever our logs lack.
    where differences.layer = 'seconds' and not differences.needs_no_log and not overcharges.shares_call_id
),

in_gaps as (
    select suspects.claim_key, gaps.doubt_type, gaps.trait, gaps.seen
    from suspects
    inner join {{ ref('int_feed_doubts') }} as gaps
        on
            suspects.vendor = gaps.vendor and gaps.doubt_type = 'log_gap'
            and suspects.latest_at >= gaps.from_at and suspects.earliest_at < gaps.until_at
    -- Beside an answered call from the same caller, the missing one would be a redial through the same switch.
    where
        suspects.own_outcome is distinct from 'answered'
        or suspects.own_feed = gaps.trait
        or not suspects.vendor_shows_caller
        or suspects.callers_differ
),

in_silences as (
    select
        suspects.claim_key,
        'log_gap' as doubt_type,
        silences.feed as trait,
        'Our log ' || silences.feed || ' has no answered call from '
        || {{ time_span('silences.silent_from', 'silences.silent_until') }}
        || ', but the vendor''s CDRs continue at the usual rate' as seen
    from suspects
    inner join {{ ref('int_log_silences') }} as silences on suspects.record_key = silences.record_key
    -- Another log's missing file explains these CDRs better.
    anti join in_gaps on suspects.claim_key = in_gaps.claim_key
),

in_rejected_rows as (
    select suspects.claim_key, rejected.doubt_type, rejected.trait, rejected.seen
    from suspects
    inner join {{ ref('int_feed_doubts') }} as rejected
        on suspects.vendor = rejected.vendor and suspects.callee_e164 % 10000000 = rejected.last_digits
    where suspects.earliest_at between rejected.from_at and rejected.until_at
),

with_no_log as (
    select
        suspects.claim_key,
        'no_log' as doubt_type,
        case
            when coalesce(len(logged.feeds), 0) = 0 then ''
            when suspects.own_outcome is not null then null
            when suspects.direction = 'inbound' and not logged.lists_calls then 'inbound '
            when suspects.billed_seconds = 0 and logged.lists_calls and not logged.lists_attempts then 'unanswered '
        end as trait,
        'No log of ours lists this vendor''s ' || trait || 'calls' as seen
    from suspects
    left join {{ ref('int_vendor_logs') }} as logged
        on suspects.vendor = logged.vendor and suspects.direction = logged.direction
    where trait is not null
),

-- Someone who steals a trunk's password calls abroad without our switch. By most contracts we owe those calls.
toll_fraud as (
    select
        suspects.claim_key,
        'toll_fraud' as doubt_type,
        null as trait,
        'These CDRs are in none of our logs and look like toll fraud: ' || patterns.pattern as seen
    from suspects
    inner join {{ ref('int_difference_patterns') }} as patterns on suspects.claim_key = patterns.claim_key
    inner join {{ ref('stg_fraud_thresholds') }} as fraud on fraud.signal = 'irsf'
    where
        suspects.seconds_cause = 'phantom_call' and suspects.jurisdiction = 'international'
        and patterns.kind in ('callee', 'area', 'deck_row', 'destination', 'jurisdiction', 'similar')
        and patterns.share_of_group >= {{ var('pattern_named_share') }}
    window one_day as (partition by suspects.vendor, suspects.day)
    -- A gateway with no log calls many numbers in many countries. Fraud keeps to a few numbers or places.
    qualify
        sum(suspects.billed_seconds) over one_day >= fraud.threshold * 60
        and (
            patterns.kind <> 'jurisdiction'
            or count(*) over one_day >= 2 * count(distinct suspects.callee_e164) over one_day
        )
)

select * from in_gaps
union all
select * from in_silences
union all
select * from in_rejected_rows
union all
select * from with_no_log
union all
select * from toll_fraud

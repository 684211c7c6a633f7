{{ config(materialized='partitioned', meta={'timed_by': 'initiated_at'}) }}

with ruled as (
    {{ with_rules(source('raw', 'call_log'), rewritable_fields()) }}
),

logged as (
    select
        calls.*,
        batches.feed,
        if(files.is_in_e164, null, batches.country) as country,
        batches.strip_prefixes,
        if(calls.is_utc, 'UTC', batches.timezone) as timezone,
        files.gives_talk as file_gives_talk
    from ruled as calls
    inner join {{ ref('stg_call_batches') }} as batches on calls.batch_id = batches.batch_id
    left join {{ ref('int_file_conventions') }} as files on calls.batch_id = files.batch_id
),

numbered as (
    {{ with_e164('logged', ['caller', 'callee', 'lrn']) }}
),

-- In the hour that daylight saving repeats, every time starts at its first reading.
first_readings as (
    select
        calls.*,
        calls.initiated_at - coalesce(dialled.utc_offset, interval 0 second) as dialled_utc,
        calls.answered_at - coalesce(answered.utc_offset, interval 0 second) as answered_utc,
        calls.ended_at - coalesce(ended.utc_offset, interval 0 second) as ended_utc,
        coalesce(dialled.repeat_s, 0) as dialled_repeat_s,
        coalesce(answered.repeat_s, 0) as answered_repeat_s,
        coalesce(ended.repeat_s, 0) as ended_repeat_s
    from numbered as calls
    left join {{ ref('int_utc_offsets') }} as dialled
        on calls.timezone = dialled.timezone and {{ quarter_hour('calls.initiated_at') }} = dialled.wall_quarter
    left join {{ ref('int_utc_offsets') }} as answered
        on calls.timezone = answered.timezone and {{ quarter_hour('calls.answered_at') }} = answered.wall_quarter
    left join {{ ref('int_utc_offsets') }} as ended
        on calls.timezone = ended.timezone and {{ quarter_hour('calls.ended_at') }} = ended.wall_quarter
),

-- A call that runs into or out of that hour shows which reading is meant.
settled as (
    select
        *,
        dialled_repeat_s > 0 and ended_repeat_s = 0
        and epoch(ended_utc - dialled_utc) >= dialled_repeat_s + coalesce(duration_ms // 1000 - 1, 0) as began_late,
        dialled_utc + to_seconds(if(began_late, dialled_repeat_s, 0)) as initiated_at_utc,
        answered_utc + to_seconds(if(answered_utc < initiated_at_utc, answered_repeat_s, 0)) as answered_at_utc,
        ended_utc + to_seconds(
            if(ended_utc < coalesce(answered_at_utc, initiated_at_utc), ended_repeat_s, 0)
        ) as ended_at_utc
    from first_readings
),

timed as (
    select
        settled.*,
        coalesce(settled.duration_ms, epoch_ms(settled.ended_at_utc) - epoch_ms(settled.answered_at_utc)) as timed_ms,
        -- A status that the seed does not know, such as NORMAL_CLEARING, says nothing about an answer.
        case
            -- A call that was cut off after a long talk can end with a failure's code.
            when settled.answered_at is not null and timed_ms > 0 then 'answered'
            when statuses.outcome is not null then statuses.outcome
            when settled.answered_at is not null or settled.duration_ms > 0 then 'answered'
            when settled.file_gives_talk then 'unanswered'
            else 'answered'
        end as outcome
    from settled
    left join {{ ref('call_statuses') }} as statuses
        on replace(replace(lower(settled.status), '_', ' '), '-', ' ') = statuses.status
)

select
    {{ row_key('timed') }} as call_key,
    batch_id,
    line,
    feed,
    vendor,
    day,
    trunk,
    account,
    coalesce(direction, 'outbound') as direction,
    timed.direction is not null as is_direction_stated,
    call_id,
    leg_id,
    part,
    caller_e164,
    callee_e164,
    lrn_e164,
    if(caller_e164 is null, caller, null) as caller_text,
    if(callee_e164 is null, callee, null) as callee_text,
    initiated_at_utc as initiated_at,
    answered_at_utc as answered_at,
    ended_at_utc as ended_at,
    if(
        dialled_repeat_s = 0 or ended_at is not null and (ended_repeat_s = 0 or ended_at_utc > ended_utc),
        0, dialled_repeat_s
    ) as repeat_s,
    status,
    outcome,
    -- Switches log ringing time against calls that nobody answered.
    case when outcome <> 'answered' then 0 when timed_ms >= 0 then timed_ms end as talk_ms,
    extra,
    tags,
    rules,
    rewrites
from timed

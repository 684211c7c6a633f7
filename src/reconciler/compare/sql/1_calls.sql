-- The calls of both sides, in one shape.
--
-- The matcher takes one side as a log and the other as CDRs. If the log's files have charges or billed seconds, they
-- were also loaded as CDRs, and `charged_rows` has those figures. CDRs with an end time and no duration were also
-- loaded as a log, and `timed_rows` has their lengths.

create macro number_shown(e164, as_written) as coalesce('+' || e164, as_written);

create view staged_rows as
with logged as (
    select
        call_key as row_key, batch_id, line, call_id, caller_e164, caller_text, callee_e164, callee_text,
        coalesce(answered_at, initiated_at) as began_at, coalesce(talk_ms, 0) as ms,
        outcome = 'answered' as is_answered, if(is_direction_stated, direction, null) as direction,
        trunk, account, part, leg_id, extra
    from internal.stg_own_calls
),

charged as (
    select
        charged.row_key, charged.batch_id, charged.line, coalesce(charged.record_id, charged.call_id) as call_id,
        logged.caller_e164, charged.caller as caller_text, logged.callee_e164, charged.callee as callee_text,
        coalesce(logged.began_at, charged.connected_at) as began_at,
        coalesce(charged.billed_seconds::bigint * 1000, charged.duration_ms, 0) as ms, charged.charge,
        charged.direction, charged.part, charged.extra
    from charged_rows as charged
    left join logged on charged.row_key = logged.row_key
)

select getvariable('log_side') as side, * from logged
where batch_id not in (select batch_id from files where second_batch_id is not null)
union all by name
select getvariable('log_side') as side, *, ms > 0 as is_answered from charged
union all by name
select
    getvariable('cdr_side') as side, record_key as row_key, batch_id, line, coalesce(record_id, call_id) as call_id,
    caller_e164, caller_text, callee_e164, callee_text, connected_at as began_at,
    coalesce(billed_seconds::bigint * 1000, duration_ms, 0) as ms, ms > 0 as is_answered, charge, direction, part,
    extra, time_step_s
from internal.stg_vendor_records;

-- The matcher works in UTC. The result shows each time as its file has it.
create view file_rows as
select staged_rows.* replace (
    case when files.zone is null then began_at else timezone(files.zone, timezone('UTC', began_at)) end as began_at,
    greatest(staged_rows.ms, timed_rows.ms) as ms,
    staged_rows.is_answered or coalesce(timed_rows.ms > 0, false) as is_answered
)
from staged_rows
inner join files on staged_rows.batch_id = files.batch_id
left join timed_rows on staged_rows.row_key = timed_rows.row_key
where files.timed_batch_id is null or timed_rows.row_key is not null;

-- A file can say that several rows are one call: by a part number, or by the channel that the rows share.
create table later_parts as
with absorbed as (
    select
        parts.row_key, parts.first_key, parts.call_talk_ms,
        file_rows.part, file_rows.leg_id, file_rows.ms, file_rows.charge
    from internal.int_absorbed_parts as parts
    inner join file_rows on parts.row_key = file_rows.row_key
)

select absorbed.*
from absorbed
inner join file_rows as firsts on absorbed.first_key = firsts.row_key
where absorbed.part is not null or absorbed.leg_id = firsts.leg_id;

create table calls as
with rest_of_call as (
    select first_key, sum(if(part is null, null, ms)) as ms, max(call_talk_ms) as talk_ms, sum(charge) as charge
    from later_parts
    group by first_key
)

select
    file_rows.side = 'ours' as is_ours,
    file_rows.row_key,
    file_rows.began_at,
    file_rows.time_step_s,
    file_rows.caller_e164,
    file_rows.callee_e164,
    if(file_rows.callee_e164 is null, file_rows.callee_text, null) as callee_text,
    file_rows.is_answered,
    file_rows.direction,
    file_rows.trunk,
    -- Parts state their own lengths. Legs overlap, and a start and a stop row have only their times.
    coalesce(nullif(file_rows.ms + rest.ms, 0), rest.talk_ms, file_rows.ms)::bigint as ms,
    (coalesce(file_rows.charge, 0) + coalesce(rest.charge, 0))::decimal(18, 8) as charge
from file_rows
anti join later_parts on file_rows.row_key = later_parts.row_key
left join rest_of_call as rest on file_rows.row_key = rest.first_key
left join filters on file_rows.side = filters.side
where filters.side is null or lower(filters.wanted) = lower(coalesce(
    file_rows.extra ->> 'only', case filters.name when 'trunk' then trunk when 'account' then account end, ''
));

create table totals as
select
    is_ours,
    count(*) as calls,
    count(*) filter (where ms > 0) as calls_with_seconds,
    sum(ms) as ms,
    sum(charge) as charge,
    bool_or(charge <> 0) as is_priced,
    -- The smallest amount that this side's charges show.
    case
        when bool_and(charge % 0.01 = 0) then 0.01
        when bool_and(charge % 0.001 = 0) then 0.001
        when bool_and(charge % 0.0001 = 0) then 0.0001
        when bool_and(charge % 0.00001 = 0) then 0.00001
        else 0.000001
    end as smallest_amount,
    min(began_at) as first_at,
    max(began_at) as last_at
from calls
group by is_ours;

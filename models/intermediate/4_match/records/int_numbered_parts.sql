{% set longest_hold_minutes = 15 %}

-- A SIP proxy logs the answer and the hang-up as events. Its file may end between them.
with open_calls as (
    select feed, call_id from {{ ref('stg_own_calls') }}
    where part = 1 and talk_ms is null and answered_at is not null
),

parts as (
    select
        call_key as row_key,
        batch_id,
        line,
        vendor,
        day,
        feed,
        coalesce(call_id, concat_ws(' ', caller_e164, caller_text, callee_e164, callee_text)) as call_name,
        part,
        callee_e164 is null as has_no_callee,
        part = 1 and talk_ms is null and answered_at is not null and call_id is not null as is_open,
        initiated_at as began_at,
        answered_at,
        ended_at,
        talk_ms,
        null::integer as billed_seconds,
        null::decimal(18, 8) as charge
    from {{ ref('stg_own_calls') }}
    where part is not null or outcome = 'answered' and (feed, call_id) in (select (feed, call_id) from open_calls)

    union all

    select
        record_key as row_key,
        batch_id,
        line,
        vendor,
        day,
        feed,
        coalesce(call_id, concat_ws(' ', caller_e164, caller_text, callee_e164, callee_text)) as call_name,
        part,
        callee_e164 is null as has_no_callee,
        false as is_open,
        connected_at as began_at,
        null as answered_at,
        null as ended_at,
        duration_ms as talk_ms,
        billed_seconds,
        charge
    from {{ ref('stg_vendor_records') }}
    where part is not null
),

delivered_once as (
    select * from parts
    where row_key not in (select row_key from {{ ref('int_repeated_rows') }})
),

-- Part 0 has no number: it continues the earlier rows with its id, unless that id was used for an older call.
-- A second answer in a call that is still open is a re-INVITE.
sequenced as (
    select
        *,
        began_at - max(if(is_open, began_at, null)) over earlier_rows as open_for,
        coalesce(part, 1) = 1 and coalesce(open_for > interval 0 second and open_for < interval 1 day, false)
            as is_answered_again,
        case
            when part = 0
                then coalesce(
                    began_at > max(began_at + to_milliseconds(coalesce(talk_ms, 0))) over earlier_rows
                    + interval {{ longest_hold_minutes }} minute,
                    true
                )
            else coalesce(part, 1) = 1 and not is_answered_again
        end as is_first
    from delivered_once
    window earlier_rows as (
        partition by feed, vendor, call_name order by began_at, has_no_callee, talk_ms, row_key
        rows between unbounded preceding and 1 preceding
    )
),

-- A later part belongs to the latest first part of its call, within a day.
assigned as (
    select
        parts.*,
        firsts.row_key as first_key,
        firsts.batch_id as first_batch_id,
        firsts.line as first_line
    from sequenced as parts
    asof inner join (
        select * from sequenced
        where is_first
        qualify row_number() over (partition by feed, call_name, began_at order by row_key) = 1
    ) as firsts
        on parts.feed = firsts.feed and parts.call_name = firsts.call_name and parts.began_at >= firsts.began_at
    where
        (not parts.is_first or parts.row_key = firsts.row_key)
        and parts.began_at < firsts.began_at + interval 1 day
        -- A hang-up event names no trunk.
        and (parts.vendor is null or parts.vendor = firsts.vendor)
)

select
    row_key,
    batch_id,
    line,
    vendor,
    day,
    first_key,
    first_batch_id,
    first_line,
    -- A call is answered if any of its parts is.
    if(min(talk_ms) over call = 0, min(if(talk_ms > 0, coalesce(answered_at, began_at), null)) over call, null)
        as answered_at,
    max(ended_at) over call as ended_at,
    -- If one of the rows that share an id has no talk time, the sum of the others would be too short.
    bool_or(part = 0 and assigned.talk_ms is null) over call as lacks_talk,
    -- Parts state their own durations, or are the answer and the hang-up.
    if(lacks_talk, null, coalesce(
        nullif(sum(if(is_answered_again, null, talk_ms)) over call, 0),
        epoch_ms(max(ended_at) over call) - epoch_ms(min(assigned.answered_at) over call)
    ))::bigint as talk_ms,
    (sum(billed_seconds) over call)::integer as billed_seconds,
    (sum(charge) over call)::decimal(18, 8) as charge
from assigned
window call as (partition by first_key)
qualify count(*) over call > 1

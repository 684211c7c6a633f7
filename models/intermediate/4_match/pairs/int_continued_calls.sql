-- A log can close a row at a transfer, or every so often, and open another. The rows that no record is left for then
-- lie end to end, or inside a record that is longer than the row it paired with.
with heads as (
    select *, stamp_ms - if(is_due_at_hang_up, seconds * 1000, 0) - slack_ms as opens_ms
    from {{ ref('int_uneven_pairs') }}
    qualify row_number() over (partition by route_key, opens_ms order by seconds desc, record_key asc) = 1
),

answered as (
    select *, due_ms - if(is_due_at_hang_up, talk_ms, 0) as began_ms
    from {{ ref('int_calls_to_match') }}
    where is_answered and route_key in (select route_key from heads)
),

paired as (
    select call_key from {{ ref('int_pairs') }}
    where call_key in (select call_key from answered)
),

later_rows as (
    select
        answered.call_key,
        answered.began_ms,
        answered.talk_ms,
        heads.call_key as first_key,
        heads.is_record_longer
        and answered.began_ms + answered.talk_ms <= heads.opens_ms + heads.seconds * 1000 + 2 * heads.slack_ms
            as is_inside_record,
        answered.began_ms - coalesce(
            lag(answered.began_ms + answered.talk_ms) over (
                partition by heads.call_key order by answered.began_ms, answered.talk_ms, answered.call_key
            ),
            heads.call_began_ms + heads.talk_ms
        ) as pause_ms
    from (
        select * from answered
        where call_key not in (select call_key from paired)
    ) as answered
    asof inner join heads on answered.route_key = heads.route_key and answered.began_ms >= heads.opens_ms
    -- The row's own day must be able to see the first row, whichever days are matched together: see int_days_to_match.
    where
        answered.began_ms <= heads.call_began_ms + greatest(heads.call_row_ms, heads.record_row_ms) + heads.slack_ms
        or answered.day_key = heads.day_key
        or abs(answered.began_ms - heads.call_began_ms) <= {{ (var('match_margin_hours') - 1) * 3600000 }}
),

-- The vendor may cut the same call at other times. Our rows then run on past its first record.
followers as (
    select call_key, began_ms, talk_ms, first_key
    from later_rows
    qualify
        is_inside_record
        or max(abs(pause_ms)) over (partition by first_key order by began_ms, talk_ms, call_key)
        <= {{ var('same_length_ms') }}
),

rows_of_calls as (
    select call_key, began_ms, talk_ms, first_key from followers
    union all
    select call_key, call_began_ms as began_ms, talk_ms, call_key as first_key from heads
    where call_key in (select first_key from followers)
),

pauses as (
    select
        *,
        began_ms
        - lag(began_ms + talk_ms) over (partition by first_key order by began_ms, talk_ms, call_key) as pause_ms
    from rows_of_calls
),

-- Rows that give no answer time seem to pause for the ringing, as redials do. Then their lengths must add up too.
calls as (
    select
        pauses.first_key,
        heads.record_key,
        -- Each row's talk time may have been cut to whole seconds.
        sum(pauses.talk_ms) + 1000 * (count(*) - 1) as summed_ms,
        max(abs(pauses.pause_ms)) <= {{ var('same_length_ms') }} as is_unbroken,
        if(is_unbroken, greatest(summed_ms, max(pauses.began_ms + pauses.talk_ms) - min(pauses.began_ms)), summed_ms)
            as talk_ms
    from pauses
    inner join heads on pauses.first_key = heads.call_key
    group by pauses.first_key, heads.record_key, heads.seconds, heads.increment_s
    having
        is_unbroken
        or min(pauses.pause_ms) >= -{{ var('same_length_ms') }}
        and heads.seconds * 1000 - summed_ms between -{{ var('same_length_ms') }} * count(*)
        and (heads.increment_s + 1) * 1000
)

-- Only the vendor's record suggests that they are one call, so each row is kept. The first has the talk time of all.
select
    rows_of_calls.call_key as row_key,
    if(rows_of_calls.call_key = calls.first_key, null, calls.record_key) as continues_key,
    if(rows_of_calls.call_key = calls.first_key, calls.talk_ms, 0)::bigint as talk_ms
from rows_of_calls
inner join calls on rows_of_calls.first_key = calls.first_key

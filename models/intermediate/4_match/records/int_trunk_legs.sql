{% set longest_hold_minutes = 15 %}

-- A transfer gives a switch several rows for what the vendor sees as one call. They share the trunk's channel.
with logged as not materialized (
    select *, hash(vendor, feed, leg_id) as leg_key
    from {{ ref('stg_own_calls') }}
    where leg_id is not null and vendor is not null and part is null
),

shared_legs as (
    select leg_key from logged
    qualify leg_key = lag(leg_key) over (order by leg_key)
),

rows_of_legs as (
    select
        *,
        if(outcome = 'answered', coalesce({{ known_answer('logged') }}, initiated_at), null) as talk_began_at,
        coalesce(ended_at, talk_began_at + to_milliseconds(talk_ms), initiated_at) as row_ended_at
    from logged
    where
        leg_key in (select leg_key from shared_legs)
        and call_key not in (select row_key from {{ ref('int_repeated_rows') }})
),

-- Channel names start again when a switch restarts, so after a pause a row that starts a call is a new leg. Any other
-- row may follow a pause: a call that is on hold in a transfer is in no row.
opened as (
    select
        *,
        -- Asterisk's id starts with the second at which the caller's channel began.
        try_cast(regexp_extract(call_id, '(\d{10})\.\d+$', 1) as bigint) as channel_began_s,
        abs(epoch(initiated_at) - channel_began_s) % 900 <= 1 as is_channel_new,  -- in any time zone
        coalesce(is_channel_new, callee_e164 is not null and direction = 'inbound')
        or callee_e164 is not null and coalesce(talk_began_at > initiated_at, true) as starts_a_call,
        coalesce(
            initiated_at > max(row_ended_at) over earlier_rows
            + if(starts_a_call, interval 2 second, interval {{ longest_hold_minutes }} minute),
            true
        ) as opens_leg,
        row_number() over earlier_rows as place
    from rows_of_legs
    window earlier_rows as (
        partition by vendor, feed, leg_id order by initiated_at, callee_e164 is null, row_ended_at, call_key
        rows between unbounded preceding and 1 preceding
    )
),

legs as (
    select
        *,
        count(if(opens_leg, 1, null)) over (partition by vendor, feed, leg_id order by place) as leg_number
    from opened
)

select
    call_key as row_key,
    batch_id,
    line,
    vendor,
    day,
    arg_min(call_key, place) over leg as first_key,
    arg_min(batch_id, place) over leg as first_batch_id,
    arg_min(line, place) over leg as first_line,
    min(talk_began_at) over leg as answered_at,
    max(row_ended_at) over leg as ended_at,
    greatest(
        epoch_ms(max(row_ended_at) over leg) - epoch_ms(min(talk_began_at) over leg), max(talk_ms) over leg
    ) as talk_ms
from legs
window leg as (partition by vendor, feed, leg_id, leg_number)
qualify count(*) over leg > 1

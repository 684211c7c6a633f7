{{ config(materialized='view') }}

with calls as (
    {{ with_routes(ref('stg_own_calls'), 'call_key', ref('int_mended_routes')) }}
)

select
    calls.* exclude (answered_at, ended_at, outcome, talk_ms, part, leg_id),
    coalesce(calls.answered_at, parts.answered_at) as answered_at,
    coalesce(parts.ended_at, calls.ended_at) as ended_at,
    if(parts.answered_at is not null or parts.lacks_talk, 'answered', calls.outcome) as outcome,
    if(parts.lacks_talk, null, coalesce(parts.talk_ms, calls.talk_ms)) as talk_ms
from calls
anti join {{ ref('int_repeated_rows') }} as repeated on calls.call_key = repeated.row_key
left join {{ ref('int_joined_parts') }} as parts on calls.call_key = parts.row_key
where (parts.row_key is null or parts.row_key = parts.first_key) and {{ is_in_this_piece('calls.route_key') }}

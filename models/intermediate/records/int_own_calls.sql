{{ config(materialized='view') }}

select
    calls.* exclude (ended_at, talk_ms, part, is_rebuilt, is_nearby),
    coalesce(parts.ended_at, calls.ended_at) as ended_at,
    coalesce(parts.talk_ms, calls.talk_ms) as talk_ms,
    {{ route_key('calls') }} as route_key
from {{ ref('stg_own_calls') }} as calls
anti join {{ ref('int_repeated_rows') }} as repeated on calls.call_key = repeated.row_key and repeated.is_nearby
left join {{ ref('int_joined_parts') }} as parts on calls.call_key = parts.row_key
where calls.is_nearby and (parts.row_key is null or parts.row_key = parts.first_key) and build.is_in_piece(route_key)

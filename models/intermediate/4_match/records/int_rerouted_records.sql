-- A big day is split into pieces by called number. A record that echoes our id goes with that call,
-- even where the vendor writes another number.
with calls as (
    {{ with_routes(ref('stg_own_calls'), 'call_key', ref('int_mended_routes')) }}
),

records as (
    {{ with_routes(ref('stg_vendor_records'), 'record_key', ref('int_mended_routes')) }}
)

select
    records.record_key,
    min(calls.route_key) as call_route_key
from calls
inner join (
    select * from records
    where {{ is_in_pieces() }} and call_id is not null
) as records on calls.vendor = records.vendor and lower(calls.call_id) = lower(records.call_id)
where abs(epoch(records.connected_at - calls.initiated_at)) < 86400 + coalesce(calls.talk_ms // 1000, 0)
group by records.record_key
having not bool_or(calls.route_key = records.route_key)

-- A big day is split into pieces by called number. A record that echoes our id goes with that call,
-- even where the vendor writes another number.
select
    records.record_key,
    min({{ route_key('calls') }}) as call_route_key
from {{ ref('stg_own_calls') }} as calls
inner join (
    select * from {{ ref('stg_vendor_records') }}
    where build.is_split() and is_nearby and call_id is not null
) as records on calls.vendor = records.vendor and lower(calls.call_id) = lower(records.call_id)
where calls.is_nearby and abs(epoch(records.connected_at - calls.initiated_at)) < 86400
group by records.record_key
having not bool_or({{ route_key('calls') }} = {{ route_key('records') }})

with largest as (
    select unnest(max_by(calls, (amount, error_id), 3), recursive := true)
    from finding_calls as calls
    group by calls.finding_id
)
select largest.*, clocks.offset_seconds
from largest
left join clocks using (vendor, call_date)
order by finding_id, amount desc, error_id

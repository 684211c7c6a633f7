-- The pairs whose two sides disagree on the length. Those made in order never do.
with pairs as (
    select call_key, record_key from {{ ref('int_pairs_by_id') }}
    union all
    select call_key, record_key from {{ ref('int_pairs_likeliest') }}
    union all
    select call_key, record_key from {{ ref('int_pairs_leftover') }}
),

joined as (
    select first_key from {{ ref('int_joined_parts') }}
),

records as (
    select pairs.call_key, records.record_key, records.route_key, records.stamp_ms, records.seconds, records.duration_ms
    from {{ ref('int_records_to_match') }} as records
    inner join pairs on records.record_key = pairs.record_key
    where records.seconds > 0
)

select
    records.*,
    calls.day_key,
    calls.is_due_at_hang_up,
    calls.talk_ms,
    calls.increment_s,
    calls.step_ms + calls.early_ms + calls.late_ms as slack_ms,
    -- On the vendor's clock.
    calls.due_ms - if(calls.is_due_at_hang_up, calls.talk_ms, 0) as call_began_ms,
    records.seconds > calls.most_seconds as is_record_longer,
    -- Every day that one long row touches sees that row (int_days_to_match). A joined row has no such reach.
    if(calls.call_key in (select joined.first_key from joined), 0, calls.talk_ms) as call_row_ms,
    if(records.record_key in (select joined.first_key from joined), 0, records.seconds * 1000) as record_row_ms
from {{ ref('int_calls_to_match') }} as calls
inner join records on calls.call_key = records.call_key
where calls.is_answered and calls.talk_ms is not null and not {{ durations_agree('calls', 'records') }}

-- A burst is the calls from one number to another in one hour, answered and unanswered apart.
-- Most bursts are a single call.
with calls as (
    select
        calls.*,
        by_id.call_key is null and not calls.is_failed as is_open,
        hash(calls.route_key, calls.caller_e164, calls.due_ms // 3600000) as line_key
    from {{ ref('int_calls_to_match') }} as calls
    left join {{ ref('int_pairs_by_id') }} as by_id on calls.call_key = by_id.call_key
),

calls_in_order as (
    select
        call_key,
        line_key,
        is_answered,
        due_ms,
        talk_ms,
        least_seconds,
        most_seconds,
        step_ms,
        early_ms,
        late_ms,
        lead(dialled_ms) over dialling as next_dialled_ms,
        if(
            is_answered,
            count(*) filter (where is_open and is_answered) over dialling,
            count(*) filter (where is_open and not is_answered) over dialling
        ) as place
    from calls
    window
        dialling as (
            partition by line_key order by due_ms, is_answered, talk_ms, id_key, call_key rows unbounded preceding
        )
    qualify is_open
),

records_in_order as (
    select
        record_key,
        hash(route_key, caller_e164, stamp_ms // 3600000) as line_key,
        is_billed,
        stamp_ms,
        seconds,
        duration_ms,
        row_number() over (partition by line_key, is_billed order by stamp_ms, seconds, precedence, record_key) as place
    from {{ ref('int_records_to_match') }}
    where record_key not in (select record_key from {{ ref('int_pairs_by_id') }})
),

side_by_side as (
    select
        calls.call_key,
        records.record_key,
        hash(coalesce(calls.line_key, records.line_key), coalesce(calls.is_answered, records.is_billed)) as burst_key,
        coalesce(
            records.stamp_ms - calls.due_ms between -calls.step_ms - calls.early_ms and calls.late_ms
            and {{ durations_agree('calls', 'records') }}
            and not {{ outlasts_redial('calls', 'records') }}
            -- Where the vendor gives exact durations they tell like calls apart better than their order does.
            and (calls.place = 1 or coalesce(abs(records.duration_ms - calls.talk_ms) <= 2000, true)),
            false
        ) as fits,
        -- The next call was already dialled when this one connected, so the two could be the other way round.
        coalesce(calls.next_dialled_ms < records.stamp_ms + calls.step_ms, false) as overlaps_next
    from calls_in_order as calls
    full join records_in_order as records
        on calls.line_key = records.line_key and calls.is_answered = records.is_billed and calls.place = records.place
),

-- Both sides have equally many, and each pair fits.
bursts as (
    select burst_key, count(*) as size, bool_or(overlaps_next) as has_overlap
    from side_by_side
    group by burst_key
    having bool_and(fits)
)

select
    side_by_side.call_key,
    side_by_side.record_key,
    if(bursts.size = 1, 'only_call', 'in_order') as match_method,
    bursts.size > 1 and bursts.has_overlap as is_ambiguous
from side_by_side
inner join bursts on side_by_side.burst_key = bursts.burst_key

{{ config(materialized='ephemeral') }}

-- The stretches before, between and after a feed's files.
with spans as (
    select
        *,
        max(covers_until) over earlier as covered_until,
        max(last_at) over earlier as previous_last_at,
        arg_max(empty_files_after, covers_until) over earlier as empty_files,
        -- A file this busy shows to the minute where its period begins and ends.
        records_read >= 100 as is_busy,
        arg_max(records_read >= 100, last_at) over earlier as previous_is_busy,
        median(epoch(last_at - period_at)) over (partition by feed) as usual_span_s,
        epoch(last_at - period_at) / records_read as spacing_s,
        row_number() over (partition by feed order by last_at desc, file asc, batch_id asc) = 1 as is_last
    from {{ ref('int_file_spans') }}
    where has_calls
    window earlier as (
        partition by feed order by period_at, file, batch_id rows between unbounded preceding and 1 preceding
    )
),

-- Half a period's grace allows for the day on which clocks change.
missed_periods as (
    select feed, covered_until as gap_from, covers_from as gap_until, 'a scheduled file is missing' as reason
    from spans
    where epoch(covers_from - covered_until) > every_s * (empty_files + 0.5)
),

-- Files need not be cut on the hour, nor have a schedule. Then the silence itself is the evidence.
long_silences as (
    select feed, previous_last_at as gap_from, period_at as gap_until, 'no file covers it' as reason
    from spans
    where
        coalesce(epoch(covers_from - covered_until) <= every_s / 2, true) and empty_files = 0
        and (
            every_s is null and date_diff('day', previous_last_at, first_at) > 1
            or is_busy and previous_is_busy
            and epoch(period_at - previous_last_at) > greatest(0.9 * coalesce(every_s, usual_span_s), 30 * spacing_s)
        )
),

-- A busy feed that starts or stops within a period has not delivered the rest of it.
edges as (
    select
        feed,
        timestamp '1900-01-01' as gap_from,
        case
            when
                empty_files_first > 0 and every_s is not null
                then covers_from - to_seconds(every_s * empty_files_first)
            when is_busy and epoch(first_at - covers_from) > greatest(every_s / 4, 50 * spacing_s) then first_at
            else covers_from
        end as gap_until,
        'it is before the first file' as reason
    from spans
    where covered_until is null

    union all

    select
        feed,
        case
            when
                empty_files_after > 0 and every_s is not null
                then covers_until + to_seconds(every_s * empty_files_after)
            when is_busy and epoch(covers_until - last_at) > greatest(every_s / 10, 50 * spacing_s) then last_at
            else covers_until
        end as gap_from,
        timestamp '9999-12-31' as gap_until,
        'it is after the last file' as reason
    from spans
    where is_last

    union all

    select
        feed,
        timestamp '1900-01-01' as gap_from,
        timestamp '9999-12-31' as gap_until,
        if(kind = 'usage_log', 'it has delivered no rows', 'it has delivered no calls') as reason
    from {{ ref('stg_feeds') }}
    where kind in ('call_log', 'vendor_cdr', 'usage_log') and feed not in (select feed from spans)
),

silences as (
    select *, false as is_edge from missed_periods
    union all
    select *, false as is_edge from long_silences
    union all
    select *, true as is_edge from edges
)

-- A vendor with no schedule owes no file for a time without calls.
select silences.*
from silences
inner join {{ ref('stg_feeds') }} as feeds on silences.feed = feeds.feed
where feeds.kind <> 'vendor_cdr' or feeds.every_s is not null

with files as (
    select
        *,
        last_value(if(has_calls, if(every_s is null, covers_from, last_at), null) ignore nulls) over before_by_name
            as previous_at,
        first_value(if(has_calls, if(every_s is null, covers_until, period_at), null) ignore nulls) over after_by_name
            as next_at,
        min(period_at) over later as next_period_at,
        lag(last_at) over (partition by feed order by period_at, file, batch_id) as previous_last_at,
        batch_id in (
            select batch_id from {{ ref('stg_batches') }}
            where lacks_next_page
        ) as lacks_next_page
    from {{ ref('int_file_spans') }}
    window
        before_by_name as (
            partition by feed order by file, batch_id, run rows between unbounded preceding and 1 preceding
        ),
        after_by_name as (
            partition by feed order by file, batch_id, run rows between 1 following and unbounded following
        ),
        later as (
            partition by feed order by period_at, file, batch_id rows between 1 following and unbounded following
        )
),

-- Nothing says what time an unreadable file covers, except its neighbours by name.
-- One that only waits for an archived cycle was read, and has its own times.
unreadable as (
    select
        feed,
        coalesce(first_at, least(coalesce(previous_at, timestamp '1900-01-01'), next_at)) as gap_from,
        coalesce(last_at + interval 1 second, greatest(coalesce(next_at, timestamp '9999-12-31'), previous_at))
            as gap_until,
        file || ' could not be read' as reason
    from files
    where status = 'failed' or not has_calls and (records_rejected > 0 or incomplete_reason is not null)
),

-- Some APIs list the newest calls first, so a missing page can be on either side of the page that links to it.
incomplete as (
    select
        feed,
        if(lacks_next_page, least(covers_from, coalesce(previous_last_at, timestamp '1900-01-01')), covers_from)
            as gap_from,
        if(
            every_s is null or lacks_next_page,
            greatest(covers_until, coalesce(next_period_at, timestamp '9999-12-31')),
            covers_until
        ) as gap_until,
        file || ' is incomplete' as reason
    from files
    where has_calls and incomplete_reason is not null
),

-- Rejected rows of our own are a gap only where nothing narrows them down to a number.
with_rejected_rows as (
    select
        files.feed,
        files.covers_from as gap_from,
        files.covers_until as gap_until,
        files.file || ' has rejected rows' as reason
    from files
    inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
    where
        files.has_calls and files.records_rejected > 0
        and (
            feeds.kind = 'vendor_cdr'
            or files.batch_id in (
                select batch_id from {{ ref('int_rejected_calls') }}
                where last_digits is null
            )
        )
),

numbered as (
    select
        feed,
        sequence_number,
        lead(sequence_number) over (partition by feed order by sequence_number) as next_number,
        last_value(max(last_at) ignore nulls) over (partition by feed order by sequence_number) as ended_at,
        first_value(min(first_at) ignore nulls) over (
            partition by feed order by sequence_number rows between 1 following and unbounded following
        ) as resumed_at,
        first_value(max(last_at) ignore nulls) over (
            partition by feed order by sequence_number rows between 1 following and unbounded following
        ) as next_ended_at,
        first_value(min(coalesce(first_ended_at, first_at)) ignore nulls) over (
            partition by feed order by sequence_number rows between 1 following and unbounded following
        ) as next_hang_up_at
    from {{ ref('stg_batches') }}
    where kind in ('call_log', 'vendor_cdr', 'usage_log') and sequence_number is not null and status <> 'withdrawn'
    group by feed, sequence_number
),

-- Where a counter has wrapped round, the higher number is the older file, and no hole.
sequence_holes as (
    select
        feed,
        least(coalesce(ended_at, timestamp '1900-01-01'), resumed_at) as gap_from,
        greatest(coalesce(next_hang_up_at, timestamp '9999-12-31'), ended_at) as gap_until,
        if(
            next_number = sequence_number + 2,
            'file number ' || (sequence_number + 1) || ' is missing',
            'file numbers ' || (sequence_number + 1) || ' to ' || (next_number - 1) || ' are missing'
        ) as reason
    from numbered
    where next_number > sequence_number + 1 and coalesce(next_ended_at >= ended_at, true)
),

gaps as (
    select * from {{ ref('int_silences') }}
    union all by name
    select * from unreadable
    union all by name
    select * from incomplete
    union all by name
    select * from with_rejected_rows
    union all by name
    select * from sequence_holes
),

-- A switch owes no log from before it was installed or after it was retired.
clipped as (
    select distinct
        gaps.feed,
        feeds.kind,
        feeds.vendor,
        greatest(gaps.gap_from, {{ to_utc('feeds.active_from', 'feeds.timezone') }}) as gap_from,
        least(gaps.gap_until, {{ to_utc('(feeds.active_until + 1)', 'feeds.timezone') }}) as gap_until,
        gaps.reason,
        coalesce(gaps.is_edge, false) as is_edge
    from gaps
    inner join {{ ref('stg_feeds') }} as feeds on gaps.feed = feeds.feed
)

select * from clipped
where gap_from <= gap_until

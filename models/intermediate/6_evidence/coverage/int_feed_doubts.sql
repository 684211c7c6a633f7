{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'from_at', 'until': 'until_at'}}) }}

-- The doubts that follow from the files and not from one CDR. Each reaches the claims of a vendor and a time, and
-- perhaps only those to one number or prefix.
with logs as (
    select distinct vendor, unnest(feeds) as feed from {{ ref('int_vendor_logs') }}
),

log_gaps as (
    select
        logs.vendor,
        'log_gap' as doubt_type,
        gaps.feed as trait,
        'Our log ' || gaps.feed || ' does not cover ' || {{ time_span('gaps.gap_from', 'gaps.gap_until') }} || ': '
        || gaps.reason as seen,
        gaps.gap_from as from_at,
        gaps.gap_until as until_at
    from {{ ref('int_feed_gaps') }} as gaps
    inner join logs on gaps.feed = logs.feed
),

refused_calls as (
    select
        logs.vendor,
        'refused_call' as doubt_type,
        rejected.feed as trait,
        'Line ' || min(rejected.line) || ' of ' || rejected.file
        || ' was rejected, and is a call to this number' as seen,
        rejected.first_at - interval 1 day as from_at,
        rejected.last_at + interval 1 day as until_at,
        rejected.last_digits
    from {{ ref('int_rejected_calls') }} as rejected
    inner join logs on rejected.feed = logs.feed
    where rejected.last_digits is not null
    group by logs.vendor, rejected.feed, rejected.file, rejected.first_at, rejected.last_at, rejected.last_digits
),

unread_decks as (
    select
        vendor,
        'unread_deck' as doubt_type,
        file as trait,
        'The deck ' || file || if(status = 'failed', ' could not be read', ' is incomplete') as seen,
        first_at - interval 1 day as from_at
    from {{ ref('stg_batches') }}
    where
        kind in ('rate_deck', 'destination_codes')
        and (status = 'failed' or status = 'loaded' and incomplete_reason is not null)
),

-- The latest version of a deck lacks rows of the version that counts. It may be cut short, or the rows were removed.
shortened_decks as (
    select
        shorter.vendor,
        'unread_deck' as doubt_type,
        shorter.file as trait,
        'The latest version of the deck ' || shorter.file || ' has lost some rows' as seen,
        whole.first_at - interval 1 day as from_at
    from {{ ref('stg_batches') }} as shorter
    left join {{ ref('stg_batches') }} as whole on shorter.repeats_batch_id = whole.batch_id
    where shorter.kind in ('rate_deck', 'destination_codes')
    qualify
        shorter.batch_id = max(shorter.batch_id) over (partition by shorter.feed, shorter.file)
        and shorter.status = 'duplicate' and shorter.sha256 <> whole.sha256
        and shorter.records_read < whole.records_read
),

-- A new version gave other dates to all of a deck's rows, and the run still asks whether that was a correction.
redated_decks as (
    select
        older.vendor,
        'unclear_rate' as doubt_type,
        older.file as trait,
        'A new version of the deck ' || older.file || ' has other dates. Answer the question about batch '
        || older.batch_id || ' first' as seen,
        least(older.first_at, newer.first_at) - interval 1 day as from_at,
        if(newer.first_at < older.first_at, null, greatest(older.last_at, newer.last_at) + interval 1 day) as until_at
    from {{ ref('stg_batches') }} as older
    inner join {{ ref('stg_batches') }} as newer on older.repeats_batch_id = newer.batch_id
    semi join {{ source('ledger', 'collection_problems') }} as asked
        on older.feed = asked.feed and older.file = asked.file
    where
        older.kind in ('rate_deck', 'destination_codes') and older.status = 'superseded'
        and older.first_at <> newer.first_at
),

-- A row whose prefix cannot be read at all, or that lists several, could be any call's.
refused_rates as (
    select
        batches.vendor,
        'refused_rate' as doubt_type,
        batches.file as trait,
        'Line ' || min(rejected.line) || ' of ' || batches.file || ' was rejected' as seen,
        batches.first_at - interval 1 day as from_at,
        regexp_extract(
            regexp_replace(coalesce(rejected.number, ''), '[ ()+]', '', 'g'), '^(?:00|011)?([1-9]\d*)[xX*]*$', 1
        ) as prefix
    from {{ ref('stg_rejected_rows') }} as rejected
    inner join {{ ref('stg_batches') }} as batches on rejected.batch_id = batches.batch_id
    where batches.kind in ('rate_deck', 'destination_codes') and not rejected.is_harmless
    group by batches.vendor, batches.file, batches.first_at, prefix
),

-- A North American deck may leave out the 1.
refused_prefixes as (
    select * replace (unnest(if(strlen(prefix) in (3, 6, 7), [prefix, '1' || prefix], [prefix])) as prefix)
    from refused_rates
),

-- A missing deck came after the one before it. A whole deck replaces it, and an amendment does not.
missing_decks as (
    select
        vendor,
        'unread_deck' as doubt_type,
        feed as trait,
        'The deck after ' || min(file) || ' is missing: the next one is number '
        || lead(sequence_number) over in_order as seen,
        min(first_at) as from_at,
        if(deck_update = 'replace', lead(max(last_at)) over in_order + interval 1 day, null) as until_at
    from {{ ref('stg_batches') }}
    where kind in ('rate_deck', 'destination_codes') and sequence_number is not null and status <> 'withdrawn'
    group by vendor, feed, deck_update, sequence_number
    window in_order as (partition by feed order by sequence_number)
    qualify lead(sequence_number) over in_order > sequence_number + 1
),

doubts as (
    select * from log_gaps
    union all by name
    select * from refused_calls
    union all by name
    select * from unread_decks
    union all by name
    select * from refused_prefixes
    union all by name
    select * from shortened_decks
    union all by name
    select * from missing_decks
    union all by name
    select * from redated_decks
)

select
    * replace (
        coalesce(from_at, timestamp '1900-01-01') as from_at, coalesce(until_at, timestamp '9999-12-31') as until_at
    )
from doubts

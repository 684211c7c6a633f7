{% set usual_gaps_between_pages = 20 %}

-- An API gives a long list in pages. A page that links to a next page is incomplete until that page is loaded.
with pages as (
    select
        *,
        last_at - first_at as time_span,
        lead(page) over by_name as following_page,
        greatest(lead(first_at) over by_name - last_at, first_at - lead(last_at) over by_name) as gap_to_following
    from {{ source('ledger', 'batches') }}
    where status = 'loaded' and page is not null
    window by_name as (partition by feed order by length(file), file, sha256)
),

-- Where pages do not give their own links, the next page is the next file by name, if its calls go on without a pause.
unfinished_pages as (
    select pages.batch_id
    from pages
    anti join pages as linked on pages.feed = linked.feed and pages.next_page = linked.page
    where
        pages.next_page is not null
        and not coalesce(
            pages.following_page = ''
            and epoch(pages.gap_to_following)
            <= epoch(pages.time_span) * least({{ usual_gaps_between_pages }} / pages.records_read, 0.5),
            false
        )
)

select
    batches.batch_id,
    batches.feed,
    batches.kind,
    batches.vendor,
    batches.file,
    batches.sha256,
    batches.size_bytes,
    batches.original,
    batches.status,
    batches.reason,
    batches.repeats_batch_id,
    batches.records_read,
    batches.records_rejected,
    unfinished_pages.batch_id is not null as lacks_next_page,
    coalesce(batches.incomplete_reason, if(lacks_next_page, 'it links to a next page, which is not loaded', null))
        as incomplete_reason,
    batches.sequence_number,
    batches.first_at,
    batches.last_at,
    batches.first_ended_at,
    names.name_series,
    names.file_order,
    coalesce(feeds.timezone, 'UTC') as timezone,
    feeds.states_timezone,
    coalesce(feeds.country, general.settings ->> 'country') as country,
    coalesce(feeds.trust, 'none') as trust,
    feeds.strip_prefixes,
    feeds.deck_update
from {{ source('ledger', 'batches') }} as batches
inner join {{ ref('stg_file_order') }} as names on batches.batch_id = names.batch_id
cross join {{ source('settings', 'general') }} as general
left join {{ ref('stg_feeds') }} as feeds on batches.feed = feeds.feed
left join unfinished_pages on batches.batch_id = unfinished_pages.batch_id

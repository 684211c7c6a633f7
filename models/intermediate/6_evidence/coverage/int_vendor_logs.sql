{{ config(meta={'scope': {'vendor': 'vendor'}}) }}

-- A feed with no vendor of its own may carry any vendor's calls.
with logs as (
    select vendors.vendor, feeds.feed
    from {{ ref('stg_vendors') }} as vendors
    inner join {{ ref('stg_feeds') }} as feeds
        on feeds.kind = 'call_log' and vendors.vendor = coalesce(feeds.vendor, vendors.vendor)
    union
    select days.vendor, batches.feed
    from {{ source('ledger', 'batch_days') }} as days
    inner join {{ ref('stg_batches') }} as batches on days.batch_id = batches.batch_id
    where batches.kind = 'call_log' and batches.status = 'loaded'
),

feeds as (
    select vendor, list(feed order by feed) as feeds from logs
    group by vendor
),

-- Some switches log only outbound calls, or only those that were answered.
logged as (
    select
        vendor,
        direction,
        sum(own_calls) > 0 as lists_calls,
        sum(own_calls - answered_calls) > 0 as lists_attempts
    from {{ ref('int_daily_totals') }}
    where vendor is not null
    group by all
)

select logged.*, coalesce(feeds.feeds, []) as feeds
from logged
left join feeds on logged.vendor = feeds.vendor

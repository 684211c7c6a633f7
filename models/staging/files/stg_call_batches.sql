{{ config(meta={'scope': {
    'vendor': 'unnest(spans).vendor', 'from': 'unnest(spans).first_at', 'until': 'unnest(spans).last_at'
}}) }}

-- The part of each vendor-day in which a file has rows. An hour to spare covers the one that daylight saving repeats.
with spans as (
    select
        days.*,
        batches.reading,
        days.day + interval '23:59:59' as day_ends_at,
        least(greatest(batches.first_at - interval 1 hour, days.day), day_ends_at) as first_at,
        greatest(least(batches.last_at + interval 1 hour, day_ends_at), days.day) as last_at
    from {{ source('ledger', 'batch_days') }} as days
    inner join {{ source('ledger', 'batches') }} as batches on days.batch_id = batches.batch_id
    where batches.status = 'loaded'
),

files as (
    select
        batch_id,
        reading,
        list({ 'vendor': vendor, 'first_at': first_at, 'last_at': last_at } order by day, vendor) as spans
    from spans
    group by all
)

select batches.*, files.* exclude (batch_id)
from {{ ref('stg_batches') }} as batches
inner join files on batches.batch_id = files.batch_id

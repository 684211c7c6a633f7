-- Where names do not show the order, the files that state the latest date are the newest.
with series as (
    select batches.name_series, max(greatest(inventory.held_from, inventory.held_until)) as latest_date
    from {{ source('raw', 'inventory') }} as inventory
    inner join {{ ref('stg_batches') }} as batches on inventory.batch_id = batches.batch_id
    group by all
),

batches as (
    select
        batches.batch_id,
        batches.feed,
        batches.file,
        batches.country,
        row_number() over (order by series.latest_date asc nulls first, batches.file_order asc) as recency,
        batches.records_read - batches.records_rejected as rows_in_file
    from {{ ref('stg_batches') }} as batches
    inner join series on batches.name_series = series.name_series
    where batches.kind = 'inventory' and batches.status = 'loaded'
),

-- A daily snapshot repeats nearly all of the one before, so repeats go before the numbers are parsed.
statements as (
    select
        batches.feed,
        batches.country,
        inventory.number as written,
        inventory.vendor,
        inventory.account,
        inventory.held_from,
        inventory.held_until,
        inventory.monthly_rent,
        -- The latest file and its first such line, packed into one integer to keep the grouping cheap.
        max((batches.recency::bigint << 32) - inventory.line) as latest_place
    from {{ source('raw', 'inventory') }} as inventory
    inner join batches on inventory.batch_id = batches.batch_id
    group by all
),

placed as (
    select
        statements.* exclude (latest_place),
        batches.recency,
        batches.rows_in_file,
        batches.file,
        ((batches.recency::bigint << 32) - statements.latest_place)::integer as line,
        null::varchar[] as strip_prefixes
    from statements
    inner join batches on (statements.latest_place >> 32) + 1 = batches.recency
),

numbered as (
    {{ with_e164('placed', ['written']) }}
)

select
    feed,
    written,
    coalesce('+' || written_e164, written) as number,
    written_e164 as number_e164,
    vendor,
    account,
    held_from,
    held_until,
    monthly_rent,
    recency,
    rows_in_file,
    file,
    line
from numbered

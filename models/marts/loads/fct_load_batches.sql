with repeated as (
    select batch_id, sum(repeated_count)::bigint as records from {{ ref('int_hourly_rows') }}
    group by batch_id
    union all
    select batch_id, count(*) as records from {{ ref('stg_invoice_lines') }}
    where is_restated
    group by batch_id
),

joined as (
    select batch_id, count(*) as records from {{ ref('int_absorbed_parts') }}
    group by batch_id
),

counted as (
    select
        batches.*,
        case batches.status
            when 'loaded' then coalesce(repeated.records, 0)
            when 'duplicate' then batches.records_read
            when 'superseded' then batches.records_read
            else 0
        end as duplicate_count,
        case batches.status
            when 'loaded' then batches.records_rejected
            else batches.records_read - duplicate_count
        end as rejected_count,
        coalesce(joined.records, 0) as joined_count
    from {{ ref('stg_batches') }} as batches
    left join repeated on batches.batch_id = repeated.batch_id
    left join joined on batches.batch_id = joined.batch_id
)

select
    batch_id,
    feed,
    kind,
    vendor,
    file,
    sha256,
    size_bytes,
    original,
    if(status = 'superseded', 'duplicate', status) as status,
    reason,
    repeats_batch_id,
    records_read,
    records_read - duplicate_count - rejected_count as records_loaded,
    duplicate_count as records_duplicate,
    rejected_count as records_rejected,
    joined_count as records_joined,
    status = 'loaded' and incomplete_reason is not null as is_incomplete,
    incomplete_reason,
    sequence_number,
    first_at,
    last_at,
    timezone,
    written.utc_offsets::json::struct(from_at timestamp, minutes integer)[] as utc_offsets
from counted
left join (select batch_id as written_id, utc_offsets from {{ source('ledger', 'batches') }}) as written
    on counted.batch_id = written.written_id

-- A refused row of our log may be the call behind a vendor's record. If only its time or duration was
-- at fault, it can only be a call to a number that it mentions.
with rejected as (
    select
        rejected.row_key,
        batches.batch_id,
        batches.feed,
        batches.file,
        rejected.line,
        batches.first_at,
        batches.last_at,
        regexp_extract_all(regexp_replace(rejected.raw_text, '(\d)[ ().-]{1,2}(\d{3})', '\1\2', 'g'), '\d{7,}')
            as numbers,
        regexp_matches(rejected.reason, '^(initiated_at|answered_at|ended_at|duration_seconds)\b') as number_was_read
    from {{ ref('stg_rejected_rows') }} as rejected
    inner join {{ ref('stg_batches') }} as batches on rejected.batch_id = batches.batch_id
    where batches.kind = 'call_log'
)

select distinct
    row_key,
    batch_id,
    feed,
    file,
    line,
    first_at,
    last_at,
    unnest(if(
        number_was_read and len(numbers) > 0, list_transform(numbers, lambda digits: right(digits, 7)::bigint), [null]
    )) as last_digits
from rejected

-- A rejected row of our log may be the call behind a CDR. If its called number could be read, it can only be
-- a call to that number.
with rejected as (
    select
        rejected.row_key,
        batches.batch_id,
        batches.feed,
        batches.file,
        rejected.line,
        batches.first_at,
        batches.last_at,
        rejected.number,
        regexp_extract(regexp_replace(rejected.number, '[ ().-]', '', 'g'), '(\d{7,})(@|>|#?$)', 1) as digits
    from {{ ref('stg_rejected_rows') }} as rejected
    inner join {{ ref('stg_batches') }} as batches on rejected.batch_id = batches.batch_id
    where batches.kind = 'call_log' and not rejected.is_harmless
)

select
    * exclude (number, digits),
    try_cast(right(digits, 7) as bigint) as last_digits
from rejected
-- No vendor bills a call to an extension.
where not coalesce(regexp_full_match(number, '\d{4,6}'), false)

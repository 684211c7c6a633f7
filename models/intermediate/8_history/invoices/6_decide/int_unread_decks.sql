select
    batches.vendor,
    'Not all of the deck ' || min(batches.file) || ' could be read' as seen
from {{ ref('stg_batches') }} as batches
where
    batches.kind = 'rate_deck' and (
        batches.status = 'failed'
        or batches.status = 'loaded' and batches.incomplete_reason is not null
        or batches.batch_id in (
            select batch_id from {{ ref('stg_rejected_rows') }}
            where not is_harmless
        )
    )
group by batches.vendor

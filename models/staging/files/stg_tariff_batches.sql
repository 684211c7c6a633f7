{{ config(meta={'scope': {'vendor': 'only_vendor'}}) }}

select
    batches.batch_id,
    batches.feed,
    batches.file,
    if(ledger.states_vendors::boolean, null, batches.vendor) as only_vendor,
    batches.incomplete_reason,
    batches.name_series,
    batches.file_order,
    batches.timezone,
    batches.states_timezone,
    batches.country,
    batches.deck_update
from {{ ref('stg_batches') }} as batches
inner join {{ source('ledger', 'batches') }} as ledger on batches.batch_id = ledger.batch_id
where batches.kind in ('rate_deck', 'destination_codes') and batches.status = 'loaded'

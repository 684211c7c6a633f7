{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor'}}) }}

select
    codes.vendor,
    date '1970-01-01' as day,
    codes.rate_key as code_key,
    codes.prefix,
    codes.destination,
    {{ plain_name('codes.destination') }} as name,
    batches.file as code_file,
    codes.deck_sheet as code_sheet,
    codes.deck_line as code_line,
    standing.* exclude (rate_key, deck_number, is_contradicted),
    standing.opening.at as effective_from,
    standing.closing.at as effective_to
from {{ ref('int_deck_rows') }} as standing
inner join (
    select * from {{ ref('stg_rates') }}
    where is_code
) as codes
    on standing.rate_key = codes.rate_key
inner join {{ ref('stg_tariff_batches') }} as batches on codes.batch_id = batches.batch_id

{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor'}}) }}

select vendor, date '1970-01-01' as day, batch_id, count(*) as row_count
from (
    select vendor, batch_id from {{ source('raw', 'rate_deck') }}
    union all
    select vendor, batch_id from {{ source('raw', 'destination_codes') }}
) as delivered
group by all

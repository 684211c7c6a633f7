{{ config(materialized='partitioned') }}

select
    vendor,
    day,
    vendor_date,
    if(direction = 'inbound', callee_e164, caller_e164) as number_e164,
    count(*)::integer as calls
from {{ ref('int_calls_priced') }}
where number_e164 is not null
group by all

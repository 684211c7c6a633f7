{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor'}}) }}

-- Only as many digits of a number can matter as the longest prefix has. Calls that share those digits share a rate.
select
    vendor,
    date '1970-01-01' as day,
    left(prefix, 1)::bigint as first_digit,
    max(length(prefix)) as prefix_digits,
    max(if(origin_prefix = 'invalid', 1, length(origin_prefix))) as origin_digits
from {{ ref('int_rates') }}
group by all

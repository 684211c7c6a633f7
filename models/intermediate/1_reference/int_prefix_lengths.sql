{{ config(meta={'scope': {'vendor': 'vendor'}}) }}

-- A number's rating prefix is as many of its digits as any prefix of the vendor's could use.
-- Numbers with one rating prefix share a rate, so the longest prefix is looked up once for all of them.
select
    vendor,
    left(prefix, 1)::bigint as first_digit,
    max(length(prefix)) as prefix_digits
from {{ ref('int_rates') }}
group by all

{{ config(materialized='partitioned') }}

select * exclude (our_call, is_overcharged, seconds_difference, price)
from {{ ref('int_call_attributes') }}
where is_overcharged

{{ config(materialized='partitioned') }}

with summed as (
    select
        vendor,
        day,
        billing_cycle,
        direction,
        destination_number,
        account,
        count(call_key) as own_calls,
        count(if(own_outcome = 'answered', 1, null)) as answered_calls,
        count(if(own_outcome = 'answered', own_talk_ms, null)) as timed_calls,
        sum(own_talk_ms)::bigint as talk_ms,
        sum(billed_seconds)::bigint as billed_seconds,
        sum(billed_amount) as billed_amount,
        sum({{ payable_amount() }}) as expected_amount,
        sum({{ unrated_amount() }}) as unrated_amount,
        sum(if(record_key is null, expected_amount, null)) as unbilled_amount
    from ({{ with_destination_number(ref('int_calls_priced'), ref('int_destination_prefixes')) }}) as calls
    group by all
),

named as (
    {{ with_destination_name('summed', ref('int_destination_prefixes')) }}
)

select named.*, vendors.currency
from named
left join {{ ref('stg_billing_calendars') }} as vendors on named.vendor = vendors.vendor

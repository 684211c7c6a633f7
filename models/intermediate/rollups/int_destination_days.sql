{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}) }}

-- There can be a million accounts a day. Without them, all of history is small enough to read on every build.
select
    vendor,
    day,
    billing_cycle,
    direction,
    destination,
    currency,
    sum(own_calls)::bigint as own_calls,
    sum(answered_calls)::bigint as answered_calls,
    sum(timed_calls)::bigint as timed_calls,
    sum(talk_ms)::bigint as talk_ms,
    sum(billed_seconds)::bigint as billed_seconds,
    sum(billed_amount) as billed_amount,
    sum(expected_amount) as expected_amount,
    sum(unbilled_amount) as unbilled_amount,
    list_sort(flatten(list(sampled_calls) filter (where sampled_calls is not null))) as sampled_calls
from {{ ref('int_account_days') }}
where is_rebuilt
group by all

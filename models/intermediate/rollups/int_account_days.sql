{{ config(materialized='vendor_days', meta={'stage': 'reconcile'}) }}

-- The one pass over the calls that all the roll-ups come from.
with day_totals as (
    select
        vendor,
        day,
        sum(answered_calls)::bigint as answered_calls,
        (coalesce(sum(expected_amount), 0) + coalesce(sum(unbilled_amount), 0))::double as amount
    from {{ ref('int_daily_totals') }}
    where is_rebuilt and direction = 'outbound'
    group by all
),

calls as (
    select
        *,
        callee_e164::varchar as dialled_digits
    from {{ ref('int_calls_priced') }}
    where is_rebuilt
),

-- Other vendors' decks price a sample of about 500 to 2,000 calls a day, and all the calls of a quieter day.
-- A call is drawn once in `weight` times and then stands for that many. The dearer it is, the likelier it is drawn.
weighed as (
    select
        calls.*,
        coalesce(by_seven.destination_number, by_four.destination_number) as destination_number,
        greatest(
            least(
                day_totals.answered_calls // 500,
                floor(day_totals.amount / 500 / nullif(calls.expected_amount, 0)::double)
            ),
            1
        )::integer as weight
    from calls
    left join day_totals on calls.vendor = day_totals.vendor and calls.day = day_totals.day
    left join {{ ref('int_destination_prefixes') }} as by_four on left(calls.dialled_digits, 4) = by_four.digits
    left join {{ ref('int_destination_prefixes') }} as by_seven on left(calls.dialled_digits, 7) = by_seven.digits
),

summed as (
    select
        vendor,
        day,
        billing_cycle,
        direction,
        destination_number,
        account,
        count(call_key) as own_calls,
        count(*) filter (where own_outcome = 'answered') as answered_calls,
        count(*) filter (where own_outcome = 'answered' and own_talk_ms is not null) as timed_calls,
        sum(own_talk_ms)::bigint as talk_ms,
        sum(billed_seconds)::bigint as billed_seconds,
        sum(billed_amount) as billed_amount,
        sum({{ payable_amount() }}) as expected_amount,
        sum(if(record_key is null, expected_amount, null)) as unbilled_amount,
        list({
            'weight': weight,
            'callee_e164': callee_e164,
            'lrn_e164': lrn_e164,
            'caller_e164': caller_e164,
            'rated_at': coalesce(vendor_connected_at, own_answered_at, own_initiated_at),
            'talk_ms': own_talk_ms
        }) filter (
            where direction = 'outbound' and own_outcome = 'answered' and own_talk_ms is not null
            and hash(own_initiated_at, callee_e164, own_talk_ms) % weight = 0
        ) as sampled_calls
    from weighed
    group by all
),

names as (
    select distinct destination_number, destination from {{ ref('int_destination_prefixes') }}
)

select
    summed.* exclude (destination_number),
    coalesce(names.destination, 'Other numbers') as destination,
    vendors.currency
from summed
left join names on summed.destination_number = names.destination_number
left join {{ ref('stg_vendors') }} as vendors on summed.vendor = vendors.vendor

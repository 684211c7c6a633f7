with traffic as (
    select
        vendor,
        billing_cycle,
        sum(own_calls)::bigint as own_calls,
        sum(answered_calls)::bigint as answered_calls,
        sum(timed_calls) as timed_calls,
        sum(talk_ms) as talk_ms
    from {{ ref('int_destination_days') }}
    where direction = 'outbound'
    group by all
),

records as (
    select
        vendor,
        billing_cycle,
        sum(vendor_records)::bigint as vendor_records,
        sum(pairs) as pairs,
        sum(billed_amount) as billed_amount
    from {{ ref('int_daily_totals') }}
    group by all
),

-- Errors on an invoice's own lines are left out: they are no share of the calls' charges.
errors as (
    select
        vendor,
        billing_cycle,
        sum(records)::bigint as wrong_records,
        sum(amount) as overcharged_amount
    from {{ ref('int_error_totals') }}
    where claim_status = 'claimable' and calls > 0
    group by all
)

select
    records.vendor,
    records.billing_cycle,
    coalesce(traffic.own_calls, 0) as own_calls,
    coalesce(traffic.answered_calls, 0) as answered_calls,
    traffic.answered_calls / nullif(traffic.own_calls, 0) as answer_ratio,
    traffic.talk_ms / 1000 / nullif(traffic.timed_calls, 0) as mean_duration_seconds,
    records.vendor_records,
    records.pairs / nullif(records.vendor_records, 0) as match_rate,
    coalesce(errors.wrong_records, 0) as wrong_records,
    coalesce(errors.wrong_records, 0) / nullif(records.vendor_records, 0) as error_rate,
    records.billed_amount,
    coalesce(errors.overcharged_amount, 0) as overcharged_amount,
    coalesce(errors.overcharged_amount, 0) / nullif(records.billed_amount, 0) as overcharged_share,
    vendors.currency
from records
inner join {{ ref('stg_vendors') }} as vendors on records.vendor = vendors.vendor
left join traffic on records.vendor = traffic.vendor and records.billing_cycle = traffic.billing_cycle
left join errors on records.vendor = errors.vendor and records.billing_cycle = errors.billing_cycle

{{ config(materialized='partitioned') }}

with calls as (
    select *, record_key is null and own_outcome = 'answered' and continues_key is null as is_unbilled
    from ({{ with_price(ref('int_calls_priced')) }}) as priced_calls
)

select
    vendor,
    day,
    vendor_date,
    coalesce(vendor_connected_at, own_initiated_at)::date as stamp_date,
    billing_cycle,
    stated_invoice_id,
    direction,
    count(call_key) as own_calls,
    count(*) filter (where own_outcome = 'answered') as answered_calls,
    count(record_key) as vendor_records,
    count(match_method) as pairs,
    count(*) filter (where is_ambiguous) as ambiguous_pairs,
    count(*) filter (where is_unbilled) as unbilled_calls,
    count(*) filter (where record_key is not null and billed_amount is null) as records_without_charge,
    count(*) filter (
        where match_method is not null and rate_key is null and billed_amount > 0 and expected_seconds is not null
    )
        as unrated_records,
    count(*) filter (where record_key is not null and rate_key is not null and not has_increments)
        as records_without_increments,
    count(lrn_e164) as calls_with_lrn,
    sum(billed_seconds)::bigint as billed_seconds,
    sum(billed_amount) as billed_amount,
    sum({{ payable_amount() }}) as expected_amount,
    sum({{ unrated_amount() }}) as unrated_amount,
    sum(expected_amount) filter (where record_key is null) as unbilled_amount,
    -- Worked out here apart from the errors, so that every build can check that they add up to it.
    coalesce(sum(if({{ net_amount() }} > {{ fair_amount() }}, {{ net_amount() }} - {{ fair_amount() }}, null)), 0)
        as overcharged_amount,
    max({{ decimals_shown('billed_amount') }}) as decimals_shown
from calls
group by all

{{ config(materialized='partitioned') }}

-- Partitioned, because matching can run in pieces and diagnosis needs the whole day.
with repeated as (
    select
        repeated.record_key,
        repeated.shares_call_id,
        records.record_id as original_record_id,
        records.invoice_id as original_invoice_id,
        records.direction as original_direction,
        records.charge as original_charge,
        records.billed_seconds as original_seconds
    from {{ ref('stg_vendor_records') }} as records
    inner join {{ ref('int_repeated_charges') }} as repeated on records.record_key = repeated.original_key
)

select
    calls.vendor,
    calls.day,
    calls.record_key,
    doubtful.record_key is not null as has_cheaper_pairing,
    repeated.record_key is not null as is_repeated,
    repeated.shares_call_id,
    repeated.original_record_id,
    repeated.original_invoice_id,
    -- A second leg or a second service has a price of its own.
    coalesce(repeated.original_direction <> calls.direction and calls.is_direction_sure, false)
    or coalesce(
        abs(repeated.original_charge - calls.billed_amount) > coalesce(
            -- Seconds that the two CDRs round differently explain a difference of twice their worth at most.
            2
            * abs(repeated.original_seconds - calls.billed_seconds)
            * calls.billed_amount
            / nullif(calls.billed_seconds, 0),
            0
        ),
        false
    ) as differs_from_original
from {{ ref('int_calls_priced') }} as calls
left join {{ ref('int_doubtful_records') }} as doubtful on calls.record_key = doubtful.record_key
left join repeated on calls.record_key = repeated.record_key
where (doubtful.record_key is not null or repeated.record_key is not null)

{{ config(schema='internal') }}

with found as (
    select * from {{ ref('int_invoice_errors') }}
    union all by name
    select * from {{ ref('int_missing_credits') }}
),

about_no_call as (
    select
        *,
        null::bigint as record_key,
        null::varchar as vendor_record_id,
        null::date as call_date,
        null::varchar as practice,
        0 as first_twin
    from found
),

errors as (
    {{ identified_and_decided('about_no_call', ref('int_claim_decisions')) }}
)

select *, {{ finding_id() }} as finding_id from errors

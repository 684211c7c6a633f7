{{ config(materialized='partitioned') }}

-- A CDR can have several errors. Only its first error adds to `records`, so that the CDR is counted once.
with first_errors as (
    select min(error_id) as error_id from {{ ref('int_call_errors') }}
    group by record_key, claim_status
),

with_calls as (
    select
        errors.*,
        errors.error_id in (select first_errors.error_id from first_errors) as is_first_of_record,
        calls.began_at,
        calls.caller_e164,
        calls.callee_text
    from {{ ref('int_call_errors') }} as errors
    left join {{ ref('int_overcharge_attributes') }} as calls on errors.record_key = calls.record_key
)

select
    vendor,
    day,
    vendor_date,
    billing_cycle,
    invoice_id,
    currency,
    finding_id,
    error_type,
    error_subtype,
    practice,
    claim_status,
    hold_reason,
    doubt_id,
    doubt_type,
    coalesce(is_charge_implied, false) as is_charge_implied,
    count(*) as errors,
    count(*) filter (where is_first_of_record) as records,
    sum(amount) as amount,
    list_sort(list(distinct destination_code) filter (where destination_code is not null)) as destination_codes,
    bool_and(destination_code is not null) as has_all_codes,
    max({{ error_to_show() }}) as largest,
    max(
        {
            'amount': amount::decimal(38, 8), 'began_at': began_at, 'caller': caller_e164,
            'callee': coalesce('+' || callee_e164, callee_text), 'file': file, 'line': line
        },
        {{ var('example_calls') }}
    ) filter (where claim_status = 'held') as examples
from with_calls
group by all

{{ config(materialized='vendor_days', meta={'stage': 'judge'}) }}

with errors as (
    {{ identified_and_decided(ref('int_call_causes'), ref('int_claim_decisions')) }}
)

select
    * exclude (call_date),
    call_date as day,
    {{ finding_id() }} as finding_id
from errors

-- History is summed from here, so that no build reads every error.
select *, errors as calls
from {{ ref('int_daily_errors') }}

union all by name

select
    vendor,
    billing_cycle,
    invoice_id,
    currency,
    finding_id,
    error_type,
    error_subtype,
    claim_status,
    hold_reason,
    doubt_id,
    doubt_type,
    1 as errors,
    0 as calls,
    0 as records,
    amount,
    overdue_amount,
    false as has_all_codes,
    {{ error_to_show() }} as largest
from (select *, null::varchar as pattern from {{ ref('int_line_errors') }}) as line_errors

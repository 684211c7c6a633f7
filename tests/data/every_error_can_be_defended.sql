select error_id
from {{ ref('fct_vendor_errors') }}
where
    not coalesce(amount > 0, false)
    or explanation is null
    or file is null
    or line is null
    or claim_status = 'held' and hold_detail is null

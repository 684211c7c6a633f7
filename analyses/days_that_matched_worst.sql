-- On which days did a vendor's CDRs and our logs disagree most? A missing file usually explains it.
select
    vendor,
    call_date,
    vendor_records - pairs as records_without_a_call,
    unbilled_calls as calls_without_a_record,
    round(pairs / (vendor_records + unbilled_calls), 4) as agreement
from {{ ref('fct_vendor_days') }}
where vendor is not null and vendor_records + unbilled_calls > 0
order by agreement, vendor, call_date
limit 20

-- When did a vendor start making each kind of error, and has it stopped?
select
    errors.vendor,
    errors.error_type,
    min(errors.call_date) as first_date,
    max(errors.call_date) as last_date,
    vendors.last_call_date - max(errors.call_date) as clean_days_since,
    count(*) as errors,
    sum(errors.amount) as amount,
    errors.currency
from {{ ref('fct_vendor_errors') }} as errors
inner join {{ ref('dim_vendors') }} as vendors on errors.vendor = vendors.vendor
where errors.call_date is not null
group by errors.vendor, errors.error_type, errors.currency, vendors.last_call_date
order by errors.vendor asc, amount desc

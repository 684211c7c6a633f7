select
    errors.currency,
    if(vendors.vendor_place < 8 or (select count(*) from shown_vendors) = 8, errors.vendor, 'All others') as vendor,
    least(vendors.vendor_place, 8) as vendor_place,
    errors.call_date,
    sum(errors.amount) as amount
from fct_vendor_errors as errors
inner join shown_vendors as vendors on errors.vendor = vendors.vendor
inner join span on errors.call_date between span.first_day and span.last_day
where errors.claim_status = 'claimable' and errors.amount > 0
group by all
order by 1, 3, 4

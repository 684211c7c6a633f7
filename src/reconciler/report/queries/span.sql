select span.*, (select count(*) from shown_vendors) as vendors, coalesce(sum(vendor_records), 0) as records
from span left join fct_vendor_days on true
group by all

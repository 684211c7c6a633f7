select *, count(*) over () as total
from fct_vendor_scorecards
order by billing_cycle desc, vendor
limit 36

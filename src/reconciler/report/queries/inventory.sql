select *, count(*) over () as total
from fct_inventory_gaps
qualify row_number() over (partition by gap_type order by amount desc, number, vendor) <= 8
order by gap_type, amount desc, number, vendor

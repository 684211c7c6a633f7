select gap_type, currency, count(*) as numbers, sum(amount) as amount
from fct_inventory_gaps
group by all
order by currency, amount desc, gap_type

select *, count(*) over () as total
from fct_disputes
where status <> 'withdrawn'
order by outstanding_amount > 0 desc, sent_on desc, vendor, dispute_id
limit 20

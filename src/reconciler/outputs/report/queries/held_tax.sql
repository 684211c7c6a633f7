select currency, sum(cents) as amount
from finding_cents
semi join (from fct_doubts where step is null) using (doubt_id, vendor, currency)
group by all
order by amount desc, currency

select *, count(*) over () as total
from fct_false_answer_routes
order by last_date desc, vendor, destination
limit 15

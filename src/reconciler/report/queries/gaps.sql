select *, count(*) over () as total
from fct_feed_gaps
where not is_edge
order by gap_from desc, feed
limit 30

select *, count(*) over () as total
from fct_fraud_signals
order by window_start desc, signal, subject
limit 40

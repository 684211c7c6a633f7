select currency, sum(exposed_amount) as amount
from fct_fraud_signals
where exposed_amount > 0
group by all
order by amount desc, currency

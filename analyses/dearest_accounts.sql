-- Which twenty accounts cost us most in the last 31 days of traffic?
select account, sum(answered_calls) as calls, sum(cost_amount) as cost, currency
from {{ ref('fct_call_costs') }}
where account is not null and call_date > (select max(last_call_date) - 31 from {{ ref('dim_vendors') }})
group by account, currency
qualify row_number() over (partition by currency order by sum(cost_amount) desc, account asc) <= 20
order by currency asc, cost desc

select
    currency,
    destination,
    sum(answered_calls) as calls,
    sum(talk_seconds) / 60 as minutes,
    sum(cost_amount) as cost,
    count(*) over () as total
from fct_destination_costs
inner join span on call_date between first_day and last_day
where currency is not null
group by currency, destination
qualify row_number() over (partition by currency order by cost desc, destination) <= 10
order by currency, cost desc, destination

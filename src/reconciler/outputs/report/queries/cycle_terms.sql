select destination as name, round(sum(cost_amount), 2) as cost, currency
from fct_destination_costs
inner join span on call_date between first_day and last_day
where destination in ('Bundles', 'Volume tiers', 'Commitment shortfall')
group by all
order by all

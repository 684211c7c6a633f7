select
    destination,
    sum(answered_calls) as calls,
    round(sum(talk_seconds) / 60, 1) as minutes,
    round(sum(cost_amount), 2) as cost,
    currency
from fct_destination_costs
inner join span on call_date between first_day and last_day
-- Bundles, tiers and commitments have no calls, and cycle_terms.sql lists them.
where currency is not null and destination not in ('Bundles', 'Volume tiers', 'Commitment shortfall')
group by currency, destination
-- The ten most expensive of each currency, then the next ten.
order by
    (row_number() over (partition by currency order by cost desc, destination) - 1) // 10,
    currency, cost desc, destination

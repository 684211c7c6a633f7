-- Where does each month's money go, and what does a minute of talk there really cost, increments and fees included?
select
    dates.month_start,
    costs.destination,
    costs.vendor,
    sum(costs.answered_calls) as calls,
    sum(costs.cost_amount) as cost,
    round(60 * sum(costs.cost_amount) / nullif(sum(costs.talk_seconds), 0), 5) as cost_a_minute,
    costs.currency
from {{ ref('fct_destination_costs') }} as costs
inner join {{ ref('dim_dates') }} as dates on costs.call_date = dates.calendar_date
group by all
order by dates.month_start desc, costs.currency asc, cost desc

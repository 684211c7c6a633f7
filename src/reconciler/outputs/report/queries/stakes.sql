-- Every kind of money that the report speaks of, largest first, in the company's currency where a rate is stated.
with others as (
    select currency, if(is_recent, 'fraud', 'earlier_fraud') as topic, at_stake as amount from signals
    union all
    select currency, 'false_answers', at_stake from suspect_routes where is_recent
    union all
    select currency, 'rent', round(amount, 2) from fct_inventory_gaps
    union all
    select currency, 'new_rates', monthly_cost_change from shown_decks
    where monthly_cost_change > 0 and effective_from >= (select last_day - 31 from span)
),
amounts as (
    select currency, topic, amount
    from (select *, invoiced + accrued as cost from overview)
    unpivot (amount for topic in (columns(* exclude (vendor, month, currency))))
    union all
    select coalesce(company_currency, currency), topic, round(amount * coalesce(rate, 1), 2)
    from others
    left join dim_currencies using (currency)
),
stakes as (
    select topic, currency, sum(amount) as amount from amounts group by all having sum(amount) <> 0
)
from stakes order by max(amount) over (partition by topic) desc, topic, amount desc, currency

with ranked as (
    select *, dense_rank() over (order by month desc) as place
    from overview
    where invoiced <> 0 or accrued <> 0 or held > 0 or to_claim > 0 or claimed > 0
)
select
    case when month is null then 'No invoice date' when place > 3 then 'Earlier' else strftime(month, '%B %Y') end as name,
    currency,
    sum(columns(* exclude (vendor, month, currency, place)))
from ranked
group by name, currency
order by min(place), currency

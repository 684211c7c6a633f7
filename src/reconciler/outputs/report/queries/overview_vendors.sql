-- The first page must fit one sheet of paper, so the smaller vendors share a row.
with ranked as (
    select vendor, row_number() over (order by sum(invoiced + accrued) desc, vendor) as place from overview group by vendor
)
select if(place <= 8, vendor, 'All others') as name, currency, sum(columns(* exclude (vendor, month, currency, place)))
from overview
inner join ranked using (vendor)
group by name, currency
order by min(place), currency

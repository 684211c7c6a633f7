select
    vendor,
    other_vendor,
    currency,
    other_currency,
    sum(priced_calls) / sum(calls) as priced_share,
    sum(own_amount) as own_amount,
    sum(other_amount) as other_amount,
    sum(saving) as saving,
    bool_or(is_estimated) as is_estimated,
    bool_and(has_terms) as has_terms,
    count(*) over () as total
from fct_vendor_comparisons
group by vendor, other_vendor, currency, other_currency
having sum(priced_calls) > 0
qualify row_number() over (
    partition by vendor order by sum(saving) desc, sum(priced_calls) desc, other_currency, sum(other_amount), other_vendor
) <= 2
order by saving desc, vendor, other_vendor
limit 20

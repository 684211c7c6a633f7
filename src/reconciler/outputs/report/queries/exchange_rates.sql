-- The currencies in use. One with no stated rate cannot be converted.
select currency, rate, stated_for_vendor, (select min(company_currency) from dim_currencies) as company_currency
from (select currency from balances union select currency from fct_accruals)
left join dim_currencies using (currency)
where currency is distinct from dim_currencies.company_currency
order by currency

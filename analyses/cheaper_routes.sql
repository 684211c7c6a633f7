-- For which destinations would another vendor have been cheaper? Only vendors in the same currency are compared.
select vendor, destination, other_vendor, calls, priced_share, own_amount, saving, currency
from {{ ref('fct_vendor_comparisons') }}
where saving > 0 and has_terms
qualify row_number() over (partition by vendor, destination order by saving desc, other_vendor asc) = 1
order by currency asc, saving desc

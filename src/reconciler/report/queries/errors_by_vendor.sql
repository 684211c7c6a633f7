with vendors as (
    select
        currency,
        vendor,
        sum(if(claim_status = 'claimable', amount, 0)) as claimable,
        sum(if(claim_status = 'held', amount, 0)) as held
    from standing_errors
    group by all
)
select *, count(*) over (partition by currency) as total
from vendors
qualify row_number() over (partition by currency order by claimable + held desc, vendor) <= 20
order by currency, claimable + held desc, vendor

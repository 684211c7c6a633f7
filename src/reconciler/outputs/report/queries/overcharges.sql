-- By cause and by vendor, largest first.
with parts as (
    select currency, claim_status, cents, vendor, coalesce(types.name, causes.error_type) as cause
    from cause_cents as causes
    left join dim_error_types as types on causes.error_type = types.error_type and types.error_subtype is null
    where claim_status <> 'dismissed'
)
select
    currency,
    split_by,
    name,
    sum(if(claim_status = 'claimable', cents, 0)) as claimable,
    sum(if(claim_status = 'held', cents, 0)) as held,
    claimable + held as amount
from (unpivot parts on cause, vendor into name split_by value name)
group by currency, split_by, name
having amount > 0
order by currency, claimable desc, held desc, name

with causes as (
    select
        errors.currency,
        coalesce(types.name, errors.error_type) as cause,
        any_value(types.explanation) as meaning,
        sum(if(errors.claim_status = 'claimable', errors.amount, 0)) as claimable,
        sum(if(errors.claim_status = 'held', errors.amount, 0)) as held
    from standing_errors as errors
    left join dim_error_types as types on errors.error_type = types.error_type and types.error_subtype is null
    group by all
)
from causes order by currency, claimable + held desc, cause

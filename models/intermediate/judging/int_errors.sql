with errors as (
    select * from {{ ref('int_call_errors') }}
    union all by name
    select * from {{ ref('int_invoice_errors') }}
    union all by name
    select * from {{ ref('int_missing_credits') }}
),

-- Records without ids can be equal in every way, so equal errors are numbered.
numbered as (
    select
        *,
        row_number() over (
            partition by vendor, subject, error_type, error_subtype = 'unstated' is true
            order by record_key, amount, line
        ) as twin_number
    from errors
),

identified as (
    select
        left(md5(concat_ws('|', vendor, subject, error_type, error_subtype = 'unstated' is true, twin_number)), 16)
            as error_id,
        -- What was overcharged, whatever the cause and the amount turn out to be.
        left(md5(concat_ws('|', vendor, coalesce(vendor_record_id || ' ' || call_date, subject))), 16) as charge_id,
        * exclude (subject, twin_number)
    from numbered
)

select
    identified.* exclude (hold_reason, hold_detail),
    case decisions.decision when 'released' then null when 'dismissed' then 'dismissed' else hold_reason end
        as hold_reason,
    case decisions.decision when 'released' then null when 'dismissed' then decision_reason else hold_detail end
        as hold_detail,
    decisions.decision,
    decisions.decided_by,
    decisions.decided_at,
    decisions.decision_reason
from identified
-- A person decided on the amount that they saw. An error that has grown since is theirs to look at again.
left join {{ ref('int_claim_decisions') }} as decisions
    on identified.error_id = decisions.error_id and identified.amount <= decisions.decided_amount

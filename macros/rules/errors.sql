{#
    Every column of `errors`, with ids that outlast rebuilds, and with its hold as people's decisions leave it.
    `errors` names what was charged in `subject`. Its twins are numbered on from `first_twin`.
#}
{% macro identified_and_decided(errors, decisions) %}
    -- Records without ids can be equal in every way, so equal errors are numbered.
    with numbered as (
        select
            *,
            first_twin + row_number() over (
                partition by hash(vendor, subject, error_type, error_subtype = 'unstated' is true), call_date
                order by record_key, amount, line
            ) as twin_number
        from {{ errors }}
    ),

    identified as (
        select
            left(md5(concat_ws('|', vendor, subject, error_type, error_subtype = 'unstated' is true, twin_number)), 16)
                as error_id,
            -- What was overcharged, whatever the cause and the amount turn out to be.
            left(md5(concat_ws('|', vendor, coalesce(vendor_record_id || ' ' || call_date, subject))), 16) as charge_id,
            * exclude (subject, first_twin, twin_number)
        from numbered
    ),

    decided as (
        select
            identified.* exclude (hold_reason, hold_detail),
            hold_reason as undecided_hold_reason,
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
        left join {{ decisions }} as decisions
            on identified.error_id = decisions.error_id and identified.amount <= decisions.decided_amount
    )

    select *, if(hold_reason is null, 'claimable', 'held') as claim_status
    from decided
{% endmacro %}


{# Like errors on one invoice are one finding. #}
{% macro finding_id() -%}
    left(md5(to_json(
        [vendor, invoice_id, error_type, error_subtype, coalesce(decision, claim_status), currency, practice]
    )), 16)
{%- endmacro %}


{# A missing credit is money that was found, and claimed, on an earlier invoice. #}
{% macro found_amount() -%}
    if(error_type = 'credit_missing', 0, amount)::decimal(38, 8)
{%- endmacro %}

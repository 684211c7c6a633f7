with invoices as (
    select * from {{ ref('fct_invoice_reconciliation') }}
),

causes as (
    select
        errors.vendor,
        errors.invoice_id,
        errors.error_type as step,
        errors.claim_status as step_kind,
        coalesce(types.name, errors.error_type)
        || if(errors.claim_status = 'claimable', '', ' (' || errors.claim_status || ')') as label,
        -sum(errors.amount) as figure
    from {{ ref('int_error_totals') }} as errors
    left join {{ ref('error_types') }} as types on errors.error_type = types.error_type and types.error_subtype is null
    semi join invoices
        on
            errors.vendor = invoices.vendor and errors.invoice_id = invoices.invoice_id
            and errors.currency = invoices.currency
    where errors.amount > 0
    group by all
),

-- Only what is claimable comes off the payment. The other steps are memos, which lead on to what the contract gives.
-- That is worked out apart from them, and every build tests that they meet.
other_steps as (
    select
        invoices.vendor,
        invoices.invoice_id,
        unnest([ -- noqa: AL03
            ('invoiced', 'start', 'Invoiced', invoices.invoiced_amount),
            (
                'credited', 'credit', 'Claims that a later invoice credits',
                invoices.expected_amount - invoices.invoiced_amount + invoices.claimable_amount
            ),
            ('undercharged_calls', 'undercharge', 'Calls charged below the contract', detail.undercharged_amount),
            ('usage_not_invoiced', 'undercharge', 'CDRs not invoiced', usage.uninvoiced_amount),
            ('rounding', 'rounding', 'Rounding of the usage lines', -usage.rounding_amount),
            ('reversals', 'other', 'Reversals of charges on other invoices', -detail.reversal_balance),
            (
                'own_traffic', 'other', 'Our calls with no CDR that are not invoiced',
                usage.own_traffic_amount - usage.own_calls_amount
            ),
            ('earlier_claims', 'other', 'Credits for claims on earlier invoices', credits.given_amount),
            ('unchecked', 'unchecked', 'Not checked', invoices.unchecked_amount),
            ('expected', 'end', 'To pay', invoices.expected_amount)
        ]::struct(step varchar, step_kind varchar, label varchar, figure decimal(38, 8))[], recursive := true)
    from invoices
    left join {{ ref('int_invoice_detail') }} as detail
        on invoices.vendor = detail.vendor and invoices.invoice_id = detail.invoice_id
    left join {{ ref('int_invoice_usage') }} as usage
        on invoices.vendor = usage.vendor and invoices.invoice_id = usage.invoice_id
    left join {{ ref('int_settling_credits') }} as credits
        on invoices.vendor = credits.vendor and invoices.invoice_id = credits.invoice_id
),

steps as (
    select
        *,
        if(step_kind in ('start', 'claimable', 'credit', 'end'), figure, 0) as amount,
        case
            when step_kind = 'credit' then -figure
            when step_kind in ('start', 'claimable', 'unchecked', 'end') then 0
            else figure
        end as memo_amount
    from (
        select * from causes
        union all
        select * from other_steps
    ) as figures
    where figure <> 0 or step_kind in ('start', 'end')
)

select
    steps.vendor,
    steps.invoice_id,
    invoices.currency,
    (row_number() over so_far)::integer as step_number,
    steps.step,
    steps.step_kind,
    steps.label,
    steps.amount::decimal(38, 8) as amount,
    steps.memo_amount::decimal(38, 8) as memo_amount,
    if(steps.step_kind = 'unchecked', steps.figure, 0)::decimal(38, 8) as unchecked_amount,
    sum(if(steps.step_kind = 'end', 0, steps.amount)) over so_far as running_amount
from steps
inner join invoices on steps.vendor = invoices.vendor and steps.invoice_id = invoices.invoice_id
window so_far as (
    partition by steps.vendor, steps.invoice_id
    order by
        list_position(
            [
                'start', 'claimable', 'credit', 'held', 'dismissed', 'undercharge', 'rounding', 'other', 'unchecked',
                'end'
            ],
            steps.step_kind
        ),
        steps.amount, steps.memo_amount, steps.label
)

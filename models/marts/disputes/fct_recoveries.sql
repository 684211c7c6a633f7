with found as (
    select vendor, invoice_id, currency, claim_status, amount as found_amount, 0 as claimed_amount
    from {{ ref('int_error_totals') }}
    where amount > 0
    union all
    select vendor, invoice_id, currency, claim_status, 0 as found_amount, claimed_amount
    from {{ ref('int_claimed_errors') }}
),

movements as (
    select
        vendor,
        invoice_id,
        currency,
        found_amount,
        if(claim_status = 'held', found_amount - claimed_amount, 0) as held_amount,
        if(claim_status = 'dismissed', found_amount - claimed_amount, 0) as dismissed_amount,
        if(claim_status = 'claimable', found_amount - claimed_amount, 0) as unclaimed_amount,
        -claimed_amount as lapsed_amount
    from found

    union all by name

    select
        vendor,
        invoice_id,
        currency,
        claimed_amount,
        claimed_amount as lapsed_amount,
        recovered_amount,
        refused_amount,
        outstanding_amount,
        escalated_amount,
        overdue_amount
    from {{ ref('fct_disputes') }}
    where status <> 'withdrawn'
),

summed as (
    select
        vendor,
        invoice_id,
        currency,
        coalesce(sum(found_amount), 0) as found_amount,
        coalesce(sum(held_amount), 0) as held_amount,
        coalesce(sum(dismissed_amount), 0) as dismissed_amount,
        coalesce(sum(unclaimed_amount), 0) as unclaimed_amount,
        coalesce(sum(claimed_amount), 0) as claimed_amount,
        sum(lapsed_amount) as lapsed_amount,
        coalesce(sum(recovered_amount), 0) as recovered_amount,
        coalesce(sum(refused_amount), 0) as refused_amount,
        coalesce(sum(outstanding_amount), 0) as outstanding_amount,
        coalesce(sum(escalated_amount), 0) as escalated_amount,
        coalesce(sum(overdue_amount), 0) as overdue_amount
    from movements
    group by all
)

select
    summed.*,
    invoices.dispute_by,
    minimums.amount as dispute_minimum,
    invoices.invoice_id is not null and summed.unclaimed_amount >= greatest(minimums.amount, 0.005)
        as is_worth_sending
from summed
left join {{ ref('stg_vendors') }} as vendors on summed.vendor = vendors.vendor
left join {{ ref('fct_invoice_reconciliation') }} as invoices
    on summed.vendor = invoices.vendor and summed.invoice_id = invoices.invoice_id
cross join lateral (
    select greatest(
        vendors.dispute_minimum, invoices.invoiced_amount * vendors.dispute_minimum_percent * 0.01
    )::decimal(38, 8) as amount
) as minimums

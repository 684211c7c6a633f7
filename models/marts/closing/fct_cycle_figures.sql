with parts as (
    select
        invoices.vendor,
        {{ cycle_start('invoices.period_start', 'vendors.cycle_start_day') }} as billing_cycle,
        invoices.currency,
        invoices.invoiced_amount as invoiced
    from {{ ref('int_invoices') }} as invoices
    inner join {{ ref('stg_vendors') }} as vendors on invoices.vendor = vendors.vendor

    union all by name

    -- What the CDRs should cost is their list price, less the cycle's bundles and tiers.
    select
        totals.vendor,
        totals.billing_cycle,
        costs.currency,
        sum(totals.billed_amount) as billed,
        sum(totals.expected_amount)
        - least(costs.bundle_amount + costs.tier_amount, greatest(sum(totals.expected_amount), 0)) as expected
    from {{ ref('int_daily_totals') }} as totals
    inner join {{ ref('int_cycle_costs') }} as costs
        on totals.vendor = costs.vendor and totals.billing_cycle = costs.billing_cycle
    group by totals.vendor, totals.billing_cycle, costs.currency, costs.bundle_amount, costs.tier_amount

    union all by name

    select vendor, billing_cycle, currency, accrued_amount as accrued from {{ ref('fct_accruals') }}

    union all by name

    select
        vendor,
        billing_cycle,
        currency,
        if(claim_status = 'claimable', amount, 0) as claimable,
        if(claim_status = 'held', amount, 0) as held
    from {{ ref('int_error_totals') }}
),

current_figures as (
    select
        vendor,
        billing_cycle,
        currency,
        unnest(['invoiced', 'billed', 'expected', 'accrued', 'claimable', 'held']) as figure,
        unnest([sum(invoiced), sum(billed), sum(expected), sum(accrued), sum(claimable), sum(held)])::decimal(38, 8)
            as current_amount
    from parts
    group by vendor, billing_cycle, currency
),

closings as (
    select * from {{ ref('fct_closings') }}
    where reopened_at is null
),

amounts as (
    select * from current_figures

    union all by name

    select
        closings.vendor,
        frozen.billing_cycle,
        frozen.currency,
        frozen.figure,
        frozen.amount::decimal(38, 8) as closed_amount
    from {{ source('ledger', 'closed_figures') }} as frozen
    inner join closings on frozen.closing_id = closings.closing_id and frozen.billing_cycle = closings.billing_cycle
),

-- A figure on one side only is one that appeared, or vanished, after the close.
summed as (
    select
        vendor,
        billing_cycle,
        currency,
        figure,
        coalesce(sum(current_amount), 0) as current_amount,
        coalesce(sum(closed_amount), 0) as closed_amount
    from amounts
    group by all
)

select
    summed.vendor,
    summed.billing_cycle,
    summed.currency,
    summed.figure,
    closings.closing_id is not null as is_closed,
    closings.closed_by,
    closings.closed_at,
    if(is_closed, summed.closed_amount, summed.current_amount) as amount,
    summed.current_amount - amount as adjustment_amount,
    summed.current_amount
from summed
left join closings on summed.vendor = closings.vendor and summed.billing_cycle = closings.billing_cycle

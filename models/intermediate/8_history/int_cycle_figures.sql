with amounts as (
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

    select vendor, billing_cycle, currency, accrued_amount as accrued from {{ ref('int_accruals') }}

    union all by name

    select
        vendor,
        billing_cycle,
        currency,
        if(claim_status = 'claimable', amount, 0) as claimable,
        if(claim_status = 'held', amount, 0) as held
    from {{ ref('int_error_totals') }}
),

summed as (
    select
        vendor,
        billing_cycle,
        currency,
        ['invoiced', 'billed', 'expected', 'accrued', 'claimable', 'held'] as figures,
        [sum(invoiced), sum(billed), sum(expected), sum(accrued), sum(claimable), sum(held)] as amounts
    from amounts
    group by vendor, billing_cycle, currency
)

select
    vendor,
    billing_cycle,
    currency,
    unnest(figures) as figure,
    coalesce(unnest(amounts), 0)::decimal(38, 8) as amount
from summed

with calls as (
    select
        vendor, billing_cycle, max(day) as last_day,
        sum(coalesce(expected_amount, 0) + coalesce(unbilled_amount, 0)) as amount
    from {{ ref('int_daily_totals') }}
    group by all
),

discounts as (
    select
        vendor,
        billing_cycle,
        sum(amount) filter (where kind = 'bundle') as bundle_amount,
        sum(amount) filter (where kind = 'tier') as tier_amount
    from {{ ref('int_daily_discounts') }}
    group by all
),

-- A commitment may also count lines that are not for calls, which only the invoices show.
invoices as (
    select
        cycles.vendor,
        cycles.billing_cycle,
        sum({{ divided(
            "invoices.committed_amount - if('usage' in invoices.commitment_base, invoices.usage_amount, 0)",
            months_in('invoices')
        ) }}) as other_amount,
        min(invoices.invoice_id) filter (
            where invoices.usage_lines > 0 and invoices.period_start > cycles.period_start
            and invoices.period_end > cycles.period_end
        ) as straddling_invoice_id
    from {{ ref('int_cycles') }} as cycles
    inner join {{ ref('int_invoices') }} as invoices
        on cycles.vendor = invoices.vendor and {{ periods_overlap('cycles', 'invoices') }}
    where invoices.has_period and invoices.is_comparable and not invoices.is_replaced
    group by all
),

problems as (
    select vendor, billing_cycle, min(problem) as problem
    from (
        select vendor, billing_cycle, problem from {{ ref('int_cycle_bundles') }}
        union all
        select vendor, billing_cycle, problem from {{ ref('int_cycle_tiers') }}
    ) as terms
    group by all
),

costs as (
    select
        cycles.*,
        coalesce(calls.last_day, cycles.period_end) as last_day,
        coalesce(calls.amount, 0) as list_amount,
        coalesce(discounts.bundle_amount, 0) as bundle_amount,
        coalesce(discounts.tier_amount, 0) as tier_amount,
        list_amount - coalesce(discounts.bundle_amount, 0) - coalesce(discounts.tier_amount, 0) as net_amount,
        terms.monthly_commitment,
        if('usage' in terms.commitment_base, net_amount, 0) + coalesce(invoices.other_amount, 0) as committed_amount,
        case
            when problems.problem is not null then problems.problem
            when problems.vendor is not null and invoices.straddling_invoice_id is not null
                then
                    'Invoice ' || invoices.straddling_invoice_id || ' is for parts of two cycles, and bundles and '
                    || 'tiers go by the cycle. Set the vendor''s cycle_start_day.'
            when terms.commitment_base <> ['usage'] and invoices.vendor is null
                then 'The commitment also counts lines that no invoice shows yet, so the shortfall may be lower.'
        end as problem
    from {{ ref('int_cycles') }} as cycles
    inner join {{ ref('stg_invoice_terms') }} as terms
        on
            cycles.vendor = terms.vendor
            and cycles.period_start >= terms.starts_on and cycles.period_start < terms.ends_before
    left join calls on cycles.vendor = calls.vendor and cycles.billing_cycle = calls.billing_cycle
    left join discounts on cycles.vendor = discounts.vendor and cycles.billing_cycle = discounts.billing_cycle
    left join invoices on cycles.vendor = invoices.vendor and cycles.billing_cycle = invoices.billing_cycle
    left join problems on cycles.vendor = problems.vendor and cycles.billing_cycle = problems.billing_cycle
)

select
    vendor,
    billing_cycle,
    period_start,
    period_end,
    last_day,
    list_amount::decimal(38, 8) as list_amount,
    bundle_amount::decimal(38, 8) as bundle_amount,
    tier_amount::decimal(38, 8) as tier_amount,
    coalesce(greatest(monthly_commitment - committed_amount, 0), 0)::decimal(38, 8) as shortfall_amount,
    (net_amount + shortfall_amount)::decimal(38, 8) as cost_amount,
    currency,
    problem
from costs

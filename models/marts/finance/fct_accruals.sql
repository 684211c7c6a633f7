with totals as (
    select
        vendor, vendor_date, billing_cycle, stated_invoice_id, vendor_records, billed_amount, expected_amount,
        unbilled_calls, unbilled_amount
    from {{ ref('int_daily_totals') }}

    union all by name

    select vendor, vendor_date, billing_cycle, amount as discount_amount from {{ ref('int_daily_discounts') }}

    union all by name

    -- The calls with no rate, and no charge in a CDR that could stand in for one.
    select hours.vendor, hours.vendor_date, cycles.billing_cycle, hours.unrated_seconds
    from {{ ref('int_hourly_traffic') }} as hours
    inner join {{ ref('int_cycles') }} as cycles
        on hours.vendor = cycles.vendor and hours.vendor_date between cycles.period_start and cycles.period_end
    where hours.unrated_seconds > 0 and (hours.destination is not null or hours.amount = 0)
),

days as (
    select
        totals.*,
        invoices.invoice_id is not null as is_invoiced,
        -- An invoice that came without all its CDRs is taken to bill the calls that we cannot see on it.
        detail.shortfall is not null as awaits_records,
        -- The vendor will invoice what its CDRs charge, right or wrong. With no charge, the contract decides.
        coalesce(totals.billed_amount, totals.expected_amount, 0) as charged_amount
    from ({{ with_invoice('totals') }}) as totals
    left join {{ ref('int_invoices') }} as invoices
        on totals.vendor = invoices.vendor and totals.invoice_id = invoices.invoice_id
    left join {{ ref('int_invoice_detail') }} as detail
        on invoices.vendor = detail.vendor and invoices.invoice_id = detail.invoice_id
),

cycles as (
    select
        vendor,
        billing_cycle,
        coalesce(sum(vendor_records) filter (where not is_invoiced), 0)::bigint as uninvoiced_records,
        coalesce(sum(charged_amount) filter (where not is_invoiced), 0) as uninvoiced_amount,
        coalesce(sum(expected_amount) filter (where not is_invoiced), 0) as uninvoiced_expected_amount,
        coalesce(sum(unbilled_calls) filter (where not awaits_records), 0)::bigint as unlisted_calls,
        coalesce(sum(unbilled_amount) filter (where not awaits_records), 0) as unlisted_amount,
        coalesce(sum(unbilled_amount) filter (where awaits_records), 0) as presumed_invoiced_amount,
        coalesce(sum(discount_amount) filter (where not is_invoiced), 0) as due_discount,
        coalesce(sum(unrated_seconds) filter (where not awaits_records), 0) as unrated_seconds,
        bool_and(is_invoiced) as is_all_invoiced
    from days
    group by all
),

adjusted as (
    select
        cycles.*,
        costs.currency,
        costs.problem,
        -- CDRs that are below the list price already show that much of the discount.
        greatest(cycles.due_discount - greatest(cycles.uninvoiced_expected_amount - cycles.uninvoiced_amount, 0), 0)
            as discount_amount,
        if(cycles.is_all_invoiced, 0, costs.shortfall_amount) as shortfall_amount
    from cycles
    inner join {{ ref('int_cycle_costs') }} as costs
        on cycles.vendor = costs.vendor and cycles.billing_cycle = costs.billing_cycle
)

select
    vendor,
    billing_cycle,
    uninvoiced_records,
    uninvoiced_amount,
    uninvoiced_expected_amount,
    unlisted_calls,
    unlisted_amount,
    presumed_invoiced_amount,
    discount_amount,
    shortfall_amount,
    uninvoiced_amount + unlisted_amount - discount_amount + shortfall_amount as accrued_amount,
    {{ divided('unrated_seconds', '60') }}::decimal(18, 2) as unrated_minutes,
    nullif(concat_ws(
        ' ',
        if(
            unrated_seconds > 0,
            'The accrual leaves out ' || {{ as_figure('unrated_minutes') }} || ' minutes of calls that have no rate.',
            null
        ),
        if(is_all_invoiced, null, problem)
    ), '') as warning,
    currency
from adjusted

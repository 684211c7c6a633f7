with cycles as (
    select vendor, billing_cycle from {{ ref('int_daily_totals') }}
    where vendor is not null
    union
    select invoices.vendor, {{ cycle_start('invoices.period_start', 'vendors.cycle_start_day') }} as billing_cycle
    from {{ ref('int_invoices') }} as invoices
    inner join {{ ref('stg_vendors') }} as vendors on invoices.vendor = vendors.vendor
    where invoices.usage_lines > 0 or invoices.bills_shortfall
)

select
    cycles.vendor,
    cycles.billing_cycle,
    cycles.billing_cycle as period_start,
    -- No cycle is longer than 31 days, so the day after that is in the next one.
    {{ cycle_start('(cycles.billing_cycle + 31)', 'vendors.cycle_start_day') }} - 1 as period_end,
    vendors.currency
from cycles
inner join {{ ref('stg_vendors') }} as vendors on cycles.vendor = vendors.vendor

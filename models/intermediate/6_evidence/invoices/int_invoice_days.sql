{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'vendor_date', 'until': 'vendor_date'}}) }}

with days as (
    select distinct vendor, vendor_date from {{ ref('int_daily_totals') }}
)

-- Where two invoices cover one day, its CDRs belong to the one issued first.
select
    days.vendor,
    days.vendor_date,
    arg_min(periods.invoice_id, periods.issue_order) as invoice_id
from days
inner join {{ ref('int_usage_periods') }} as periods
    on days.vendor = periods.vendor and days.vendor_date between periods.period_start and periods.period_end
group by all

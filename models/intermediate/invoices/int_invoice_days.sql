with days as (
    select distinct vendor, vendor_date from {{ ref('int_daily_totals') }}
)

-- Where two invoices cover one day, its records back the one issued first.
select
    days.vendor,
    days.vendor_date,
    arg_min(invoices.invoice_id, (coalesce(invoices.issued_on, invoices.period_end), invoices.invoice_id)) as invoice_id
from days
inner join {{ ref('int_invoices') }} as invoices
    on days.vendor = invoices.vendor and days.vendor_date between invoices.period_start and invoices.period_end
where invoices.usage_lines > 0
group by all

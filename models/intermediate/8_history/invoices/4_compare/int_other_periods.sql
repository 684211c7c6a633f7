{% set most_days = 31 %}  {# An invoice's calls may be from up to a month before or after the period that it states. #}

with invoices as (
    select invoices.*, usage.tolerance
    from {{ ref('int_invoice_usage') }} as usage
    inner join {{ ref('int_invoices') }} as invoices
        on usage.vendor = invoices.vendor and usage.invoice_id = invoices.invoice_id
    where usage.excess_amount > 0 and usage.overlaps_invoice_id is null
),

periods as (
    select
        *,
        period_start + days as first_day,
        period_end + days as last_day,
        days = period_start - period_end - 1 as is_period_before
    from invoices
    cross join (select unnest(generate_series(-{{ most_days }}, {{ most_days }}))::integer as days) as shifts
    where days <> 0

    union all by name

    select
        *,
        (period_start - interval 1 month)::date as first_day,
        period_start - 1 as last_day,
        true as is_period_before
    from invoices
)

select periods.vendor, periods.invoice_id, periods.first_day, periods.last_day, periods.is_period_before
from periods
inner join {{ ref('int_daily_totals') }} as totals
    on periods.vendor = totals.vendor and totals.vendor_date between periods.first_day and periods.last_day
group by periods.vendor, periods.invoice_id, periods.first_day, periods.last_day, periods.is_period_before
having
    abs(sum(coalesce(totals.billed_amount, totals.expected_amount)) - any_value(periods.usage_amount))
    < any_value(periods.tolerance)
qualify row_number() over (
    partition by periods.vendor, periods.invoice_id
    order by periods.is_period_before desc, periods.first_day desc, periods.last_day desc
) = 1

with used as (
    select unnest([day, billing_cycle]) as day from {{ ref('int_daily_totals') }}
    union all
    select unnest([period_start, period_end, issued_on, dispute_by]) as day
    from {{ ref('fct_invoice_reconciliation') }}
),

-- Whole years without holes, as BI tools ask of a date table. A date such as 9999-12-31 is a placeholder.
days as (
    select unnest(range(make_date(min(year(day)), 1, 1), make_date(max(year(day)) + 1, 1, 1), interval 1 day)) as day
    from used
    where year(day) between 1970 and 2199
)

select
    day::date as calendar_date,
    year(day)::integer as year_number,
    quarter(day)::integer as quarter_number,
    month(day)::integer as month_number,
    monthname(day) as month_name,
    date_trunc('month', day)::date as month_start,
    date_trunc('week', day)::date as week_start,
    isodow(day)::integer as weekday_number,
    dayname(day) as weekday_name,
    isodow(day) >= 6 as is_weekend
from days

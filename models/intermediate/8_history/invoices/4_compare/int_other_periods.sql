{% set most_days = 31 %}  {# An invoice's calls may be from up to a month before or after the period that it states. #}

with periods as (
    select
        *,
        -- No shift at all stands for the whole calendar month before.
        if(days = 0, (period_start - interval 1 month)::date, period_start + days) as first_day,
        if(days = 0, period_start - 1, period_end + days) as last_day,
        last_day = period_start - 1 as is_period_before
    from {{ ref('int_invoice_usage') }}
    cross join (select unnest(generate_series(-{{ most_days }}, {{ most_days }}))::integer as days) as shifts
    where excess_amount > 0 and overlaps_invoice_id is null
)

select periods.vendor, periods.invoice_id, periods.first_day, periods.last_day, periods.is_period_before
from periods
inner join {{ ref('int_daily_totals') }} as totals
    on periods.vendor = totals.vendor and totals.vendor_date between periods.first_day and periods.last_day
group by periods.vendor, periods.invoice_id, periods.days, periods.first_day, periods.last_day, periods.is_period_before
having
    abs(sum(coalesce(totals.billed_amount, totals.expected_amount)) - any_value(periods.usage_amount))
    < any_value(periods.tolerance)
qualify row_number() over (
    partition by periods.vendor, periods.invoice_id
    order by periods.is_period_before desc, periods.first_day desc, periods.last_day desc
) = 1

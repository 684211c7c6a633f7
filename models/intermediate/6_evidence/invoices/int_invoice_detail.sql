with days as (
    select
        vendor, vendor_date, stated_invoice_id, vendor_records, billed_amount, expected_amount, unrated_amount,
        unbilled_amount
    from {{ ref('int_daily_totals') }}
    union all by name
    select * from {{ ref('int_daily_billing') }}
    union all by name
    select vendor, vendor_date, amount as discount_amount from {{ ref('int_daily_discounts') }}
),

summed as (
    select
        days.vendor,
        days.invoice_id,
        sum(days.vendor_records)::bigint as vendor_records,
        sum(days.billed_amount) as billed_amount,
        sum(days.expected_amount) as expected_amount,
        sum(days.unrated_amount) as unrated_amount,
        sum(days.unbilled_amount) as unbilled_amount,
        coalesce(sum(days.undercharged_amount), 0) as undercharged_amount,
        coalesce(sum(days.discount_amount), 0) as discount_amount,
        sum(days.reversal_balance) as reversal_balance,
        sum(days.uncharged_records)::bigint as uncharged_records,
        sum(days.repriced_amount) as repriced_amount,
        sum(days.implied_amount) as extra_amount,
        sum(days.repriced_without_terms) > 0 as lacks_terms
    from ({{ with_invoice('days') }}) as days
    group by all
),

listed_fees as (
    select invoices.vendor, invoices.invoice_id, sum(hours.fees) as amount
    from {{ ref('int_hourly_rows') }} as hours
    inner join {{ ref('int_invoices') }} as invoices
        on
            hours.vendor = invoices.vendor and hours.hour_start >= invoices.begins_at
            and hours.hour_start < invoices.ends_at
    where hours.fees > 0
    group by all
),

-- The longest run of days in an invoice's usage periods on which neither side has any call.
active_days as (
    select periods.vendor, periods.invoice_id, periods.period_start, totals.vendor_date as day
    from {{ ref('int_usage_periods') }} as periods
    inner join {{ ref('int_daily_totals') }} as totals
        on periods.vendor = totals.vendor and totals.vendor_date between periods.period_start and periods.period_end
    union
    select vendor, invoice_id, period_start, unnest([period_start - 1, period_end + 1]) as day
    from {{ ref('int_usage_periods') }}
),

empty_runs as (
    select vendor, invoice_id, max(days) as days
    from (
        select *, day - lag(day) over (partition by vendor, invoice_id, period_start order by day) - 1 as days
        from active_days
    ) as runs
    group by all
)

select
    invoices.*,
    coalesce(summed.vendor_records, 0) as vendor_records,
    coalesce(summed.uncharged_records, 0) as uncharged_records,
    if(summed.uncharged_records > 0, summed.billed_amount, coalesce(summed.billed_amount, 0)) as cdr_amount,
    -- A CDR that gives no charge is worth what the contract allows for it. If the invoice comes to more, it is worth
    -- what its own seconds cost, and those that are too many are claimed on the call.
    coalesce(summed.billed_amount, 0) + coalesce(summed.repriced_amount, 0) as allowed_amount,
    if(invoices.usage_amount - allowed_amount >= invoices.usage_tolerance, coalesce(summed.extra_amount, 0), 0)
        as implied_amount,
    -- No invoice bills less than nothing.
    greatest(-allowed_amount, 0) as negative_amount,
    allowed_amount + negative_amount + implied_amount as records_amount,
    coalesce(summed.expected_amount, 0) as expected_amount,
    -- CDRs that are below the list price by a bundle or a tier are not undercharged.
    coalesce(summed.discount_amount, 0) as discount_amount,
    coalesce(least(summed.discount_amount, summed.undercharged_amount), 0) as discount_in_records,
    coalesce(summed.undercharged_amount, 0) - discount_in_records as undercharged_amount,
    coalesce(summed.reversal_balance, 0) + negative_amount as reversal_balance,
    coalesce(summed.unrated_amount, 0) as unrated_amount,
    coalesce(listed_fees.amount, 0) as listed_fees,
    coalesce(summed.unbilled_amount, 0) as unbilled_amount,
    coalesce(summed.lacks_terms, false) as lacks_terms,
    coalesce(empty_runs.days, 0) as empty_days,
    shortfalls.shortfall
from {{ ref('int_invoices') }} as invoices
left join summed on invoices.vendor = summed.vendor and invoices.invoice_id = summed.invoice_id
left join empty_runs on invoices.vendor = empty_runs.vendor and invoices.invoice_id = empty_runs.invoice_id
left join listed_fees on invoices.vendor = listed_fees.vendor and invoices.invoice_id = listed_fees.invoice_id
left join {{ ref('int_invoice_shortfalls') }} as shortfalls
    on invoices.vendor = shortfalls.vendor and invoices.invoice_id = shortfalls.invoice_id
where invoices.is_comparable

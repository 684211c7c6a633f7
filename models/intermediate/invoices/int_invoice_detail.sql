with totals as (
    select
        totals.*,
        coalesce(totals.stated_invoice_id, invoice_days.invoice_id) as invoice_id
    from {{ ref('int_daily_totals') }} as totals
    left join {{ ref('int_invoice_days') }} as invoice_days
        on totals.vendor = invoice_days.vendor and totals.vendor_date = invoice_days.vendor_date
),

invoices as (
    select
        invoices.*,
        {{ to_utc('invoices.period_start', 'vendors.timezone') }} as begins_at,
        {{ to_utc('(invoices.period_end + 1)', 'vendors.timezone') }} as ends_at
    from {{ ref('int_invoices') }} as invoices
    inner join {{ ref('stg_vendors') }} as vendors on invoices.vendor = vendors.vendor
),

summed as (
    select
        vendor,
        invoice_id,
        sum(vendor_records)::bigint as vendor_records,
        sum(records_without_charge) as records_without_charge,
        count(distinct vendor_date) filter (where vendor_records > 0) as days_with_records,
        sum(billed_amount) as cdr_amount,
        sum(expected_amount) as expected_amount,
        sum(unbilled_amount) as unbilled_amount
    from totals
    group by all
),

-- A vendor cuts its files by its own day or by UTC.
silent_days as (
    select vendor, vendor_date as silent_on
    from totals
    group by all
    having sum(vendor_records) = 0 and sum(unbilled_calls) > 0
    union all
    select vendor, unnest(list(distinct vendor_date) filter (where unbilled_calls > 0)) as silent_on
    from totals
    group by vendor, stamp_date
    having sum(vendor_records) = 0
),

shortfalls as (
    select invoices.vendor, invoices.invoice_id, 'The feed ' || gaps.feed || ' has a gap: ' || gaps.reason as detail
    from invoices
    inner join {{ ref('int_feed_gaps') }} as gaps
        on invoices.vendor = gaps.vendor and gaps.gap_from < invoices.ends_at and gaps.gap_until > invoices.begins_at
    where gaps.kind = 'vendor_cdr'

    union all

    select
        invoices.vendor,
        invoices.invoice_id,
        'We had calls on ' || silent_days.silent_on || ' and the vendor has sent no records of them' as detail
    from invoices
    inner join silent_days
        on
            invoices.vendor = silent_days.vendor
            and silent_days.silent_on between invoices.period_start and invoices.period_end

    union all

    -- Steady traffic does not stop for days. More likely neither side's files for them were loaded.
    select invoices.vendor, invoices.invoice_id, 'Neither side''s records cover the whole period' as detail
    from invoices
    inner join summed on invoices.vendor = summed.vendor and invoices.invoice_id = summed.invoice_id
    where
        summed.vendor_records >= 100 * summed.days_with_records
        and summed.days_with_records <= invoices.period_end - invoices.period_start
        and exists (
            select 1 from {{ ref('int_feed_gaps') }} as gaps
            where
                gaps.kind = 'call_log' and coalesce(gaps.vendor, invoices.vendor) = invoices.vendor
                and least(gaps.gap_until, invoices.ends_at) - greatest(gaps.gap_from, invoices.begins_at)
                >= interval 1 day
        )
),

first_shortfalls as (
    select vendor, invoice_id, min(detail) as detail from shortfalls
    group by all
)

select
    invoices.vendor,
    invoices.invoice_id,
    coalesce(summed.vendor_records, 0) as vendor_records,
    if(coalesce(summed.vendor_records, 0) = 0, 0, summed.cdr_amount) as cdr_amount,
    coalesce(summed.expected_amount, 0) as expected_usage_amount,
    coalesce(summed.unbilled_amount, 0) as unbilled_amount,
    case
        when first_shortfalls.detail is not null then first_shortfalls.detail
        when coalesce(summed.vendor_records, 0) = 0 then 'The vendor has sent no records for this invoice'
        when summed.records_without_charge > 0 then 'Some of the vendor''s records give no charge'
    end as shortfall
from invoices
left join summed on invoices.vendor = summed.vendor and invoices.invoice_id = summed.invoice_id
left join first_shortfalls
    on invoices.vendor = first_shortfalls.vendor and invoices.invoice_id = first_shortfalls.invoice_id

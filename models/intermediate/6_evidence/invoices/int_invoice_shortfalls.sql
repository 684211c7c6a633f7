{% set steady_calls = 5 %}  {# Traffic is steady with this many calls a day on several days, #}
{% set busy_day_calls = 100 %}  {# or with this many on the only day that is loaded. #}

-- Usage that an invoice shares with an earlier invoice can be checked only if the CDRs of both are all here.
with periods as (
    select distinct
        own.vendor,
        own.invoice_id,
        shared.period_start,
        shared.period_end,
        {{ to_utc('shared.period_start', 'vendors.timezone') }} as begins_at,
        {{ to_utc('(shared.period_end + 1)', 'vendors.timezone') }} as ends_at
    from {{ ref('int_usage_periods') }} as own
    inner join {{ ref('int_usage_periods') }} as shared
        on
            own.vendor = shared.vendor and own.issue_order >= shared.issue_order
            and {{ periods_overlap('own', 'shared') }}
    inner join {{ ref('stg_vendors') }} as vendors on own.vendor = vendors.vendor
),

gaps as (
    select
        periods.*,
        gaps.kind,
        'The feed ' || gaps.feed || ' has a gap: ' || gaps.reason as detail,
        least(gaps.gap_until, periods.ends_at) - greatest(gaps.gap_from, periods.begins_at) as length
    from periods
    inner join {{ ref('int_feed_gaps') }} as gaps
        on
            periods.vendor = coalesce(gaps.vendor, periods.vendor)
            and periods.ends_at > gaps.gap_from and periods.begins_at < gaps.gap_until
),

-- A vendor cuts its files by its own day or by UTC.
silent_days as (
    select vendor, vendor_date as silent_on
    from {{ ref('int_daily_totals') }}
    group by all
    having sum(vendor_records) = 0 and sum(unbilled_calls) > 0
    union all
    select vendor, unnest(list(distinct vendor_date) filter (where unbilled_calls > 0)) as silent_on
    from {{ ref('int_daily_totals') }}
    group by vendor, stamp_date
    having sum(vendor_records) = 0
),

records as (
    select
        periods.vendor,
        periods.invoice_id,
        periods.period_start,
        periods.period_end,
        sum(totals.vendor_records) as vendor_records,
        count(distinct totals.vendor_date) as days_with_records
    from periods
    inner join {{ ref('int_daily_totals') }} as totals
        on periods.vendor = totals.vendor and totals.vendor_date between periods.period_start and periods.period_end
    where totals.vendor_records > 0
    group by all
),

shortfalls as (
    select vendor, invoice_id, 1 as urgency, detail from gaps
    where kind = 'vendor_cdr'

    union all

    select vendor, invoice_id, 2 as urgency, 'The vendor has sent no CDRs for this invoice' as detail
    from periods
    anti join records on periods.vendor = records.vendor and periods.invoice_id = records.invoice_id
    anti join {{ ref('int_daily_totals') }} as named
        on periods.vendor = named.vendor and periods.invoice_id = named.stated_invoice_id

    union all

    select
        periods.vendor,
        periods.invoice_id,
        3 as urgency,
        'We had calls on ' || silent_days.silent_on || ' and the vendor has sent no CDRs for them' as detail
    from periods
    inner join silent_days
        on
            periods.vendor = silent_days.vendor
            and silent_days.silent_on between periods.period_start and periods.period_end

    union all

    -- Steady traffic does not stop for days. More likely neither side's files for them were loaded.
    select records.vendor, records.invoice_id, 4 as urgency, 'Our logs and the CDRs cover only part of it' as detail
    from records
    semi join gaps
        on
            records.vendor = gaps.vendor and records.invoice_id = gaps.invoice_id
            and records.period_start = gaps.period_start and gaps.kind = 'call_log' and gaps.length >= interval 1 day
    where
        records.vendor_records
        >= if(records.days_with_records > 1, {{ steady_calls }}, {{ busy_day_calls }}) * records.days_with_records
        and records.days_with_records <= records.period_end - records.period_start

    union all

    -- A line of late calls from a time of which nothing was loaded.
    select
        vendor,
        invoice_id,
        5 as urgency,
        'No CDRs are loaded for its usage from ' || period_start || ' to ' || period_end as detail
    from periods
    anti join records
        on
            periods.vendor = records.vendor and periods.invoice_id = records.invoice_id
            and {{ periods_overlap('periods', 'records') }}
    anti join {{ ref('int_daily_totals') }} as named
        on periods.vendor = named.vendor and periods.invoice_id = named.stated_invoice_id
)

select vendor, invoice_id, arg_min(detail, (urgency, detail)) as shortfall
from shortfalls
group by all

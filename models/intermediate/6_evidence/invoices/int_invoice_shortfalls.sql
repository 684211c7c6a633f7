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
        min('The feed ' || gaps.feed || ' has a gap: ' || gaps.reason) filter (where gaps.kind = 'vendor_cdr')
            as gap_in_cdrs,
        max(least(gaps.gap_until, periods.ends_at) - greatest(gaps.gap_from, periods.begins_at))
        filter (where gaps.kind = 'call_log') >= interval 1 day as has_long_gap_in_log
    from periods
    left join {{ ref('int_feed_gaps') }} as gaps
        on
            periods.vendor = coalesce(gaps.vendor, periods.vendor)
            and periods.ends_at > gaps.gap_from and periods.begins_at < gaps.gap_until
    group by all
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

facts as (
    select
        periods.*,
        sum(totals.vendor_records) as cdrs,
        count(distinct totals.vendor_date) as days_with_cdrs,
        (
            select min(silent_on) from silent_days
            where silent_days.vendor = periods.vendor and silent_on between periods.period_start and periods.period_end
        ) as silent_on,
        (periods.vendor, periods.invoice_id) in (
            select (vendor, stated_invoice_id) from {{ ref('int_daily_totals') }}
            where stated_invoice_id is not null and vendor is not null
        ) as is_named_by_cdrs
    from gaps as periods
    left join {{ ref('int_daily_totals') }} as totals
        on
            periods.vendor = totals.vendor and totals.vendor_records > 0
            and totals.vendor_date between periods.period_start and periods.period_end
    group by all
)

-- The first reason that applies.
select
    vendor,
    invoice_id,
    coalesce(
        min(gap_in_cdrs),
        if(count(cdrs) = 0 and not bool_or(is_named_by_cdrs), 'The vendor has sent no CDRs for this invoice', null),
        'We had calls on ' || min(silent_on) || ' and the vendor has sent no CDRs for them',
        -- Steady traffic does not stop for days. More likely neither side's files for them were loaded.
        min('Our logs and the CDRs cover only part of it') filter (
            where has_long_gap_in_log and days_with_cdrs <= period_end - period_start
            and cdrs >= if(days_with_cdrs > 1, {{ steady_calls }}, {{ busy_day_calls }}) * days_with_cdrs
        ),
        -- A line of late calls from a time of which nothing was loaded.
        min('No CDRs are loaded for its usage from ' || period_start || ' to ' || period_end) filter (
            where not is_named_by_cdrs and not exists (
                select 1 from facts as other
                where
                    facts.vendor = other.vendor and facts.invoice_id = other.invoice_id and other.cdrs > 0
                    and {{ periods_overlap('facts', 'other') }}
            )
        )
    ) as shortfall
from facts
group by vendor, invoice_id
having shortfall is not null

with things as (
    select
        things.count_key,
        things.vendor,
        things.period_start,
        things.period_end,
        things.short_seconds,
        if(
            count(periods.invoice_id) = 0, 'No invoice for the usage of that period is loaded',
            min(shortfalls.shortfall)
        ) as records_shortfall
    from {{ ref('int_things_to_count') }} as things
    left join {{ ref('int_usage_periods') }} as periods
        on things.vendor = periods.vendor and {{ periods_overlap('things', 'periods') }}
    left join {{ ref('int_invoice_shortfalls') }} as shortfalls
        on periods.vendor = shortfalls.vendor and periods.invoice_id = shortfalls.invoice_id
    where things.source = 'records'
    group by all
)

-- Short calls are counted in the CDRs. While CDRs are missing, our calls that have no CDR count too.
select
    things.count_key,
    things.records_shortfall,
    sum(days.calls) as population,
    coalesce(sum(days.calls) filter (where days.connected_seconds <= things.short_seconds), 0)::bigint as quantity
from things
inner join {{ ref('int_daily_billing') }} as days
    on things.vendor = days.vendor and days.vendor_date between things.period_start and things.period_end
where days.connected_seconds is not null and (days.is_listed or things.records_shortfall is not null)
group by all

with calls as (
    select vendor, vendor_date, direction, own_calls as events, 0 as countable_events
    from {{ ref('int_daily_totals') }}
    union all
    select vendor, vendor_date, direction, 0 as events, attempts as countable_events
    from {{ ref('int_hourly_traffic') }}
    where is_logged
)

-- A day that was archived before calls were summed by the hour has calls that cannot be counted.
select
    vendor, vendor_date, 'call_log' as source, direction as kind, sum(events) as events,
    sum(events) = sum(countable_events) as is_countable
from calls
where vendor in (select vendor from {{ ref('int_things_to_count') }})
group by all

union all

select
    vendor, day as vendor_date, 'usage_log' as source, {{ unit_name('unit') }} as kind, sum(row_count) as events,
    true as is_countable
from {{ ref('int_hourly_rows') }}
where unit is not null
group by all

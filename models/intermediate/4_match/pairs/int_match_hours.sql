-- The hours, on each vendor's clock, that can hold a CDR or a call of a day that is being matched.
-- A few more hours each way let a burst of redials across midnight be seen whole from both days.
with days as (
    select * from {{ ref('int_days_to_match') }}
    where (vendor, day) in (select (vendor, day) from {{ ref('int_hourly_rows', days='this_run') }})
),

spans as (
    select
        days.vendor,
        epoch_ms(days.spans_from) + least(min(clocks.offset_ms), 0) as from_ms,
        epoch_ms(days.spans_until) + 1 + greatest(max(clocks.offset_ms), 0) as until_ms
    from days
    left join {{ ref('int_clocks') }} as clocks
        on days.vendor = clocks.vendor and clocks.day between days.day - 1 and days.day + 1
    where days.vendor is not null
    group by days.vendor, days.day, days.spans_from, days.spans_until
)

select distinct
    vendor,
    unnest(range(
        {{ hour_of('from_ms') }} - {{ var('match_margin_hours') }},
        {{ hour_of('until_ms') }} + {{ var('match_margin_hours') }} + 1
    )) as vendor_hour
from spans

-- Calls use up a bundle in order of connection. Daily totals show on which day it runs out.
with days as (
    select
        days.*,
        bundles.seconds + days.seconds - sum(days.seconds) over so_far as seconds_left
    from {{ ref('int_bundle_days') }} as days
    inner join {{ ref('int_cycle_bundles') }} as bundles
        on
            days.vendor = bundles.vendor and days.billing_cycle = bundles.billing_cycle
            and days.bundle_name = bundles.bundle_name
    window so_far as (
        partition by days.vendor, days.billing_cycle, days.bundle_name order by days.day, days.vendor_date
    )
),

-- Only that day's calls are read. The call that ends the bundle pays for the rest of its seconds.
last_day_calls as (
    select
        calls.*,
        {{ part_of('days.seconds_left', 'calls.seconds', 'in_order') }} as free_seconds
    from {{ ref('int_bundled_calls') }} as calls
    inner join (
        select * from days
        where seconds_left > 0 and seconds_left < seconds
    ) as days
        on
            calls.vendor = days.vendor and calls.day = days.day and calls.vendor_date = days.vendor_date
            and calls.bundle_name = days.bundle_name
    window in_order as (
        partition by calls.vendor, calls.day, calls.vendor_date, calls.bundle_name
        order by calls.connected_at, calls.seconds, calls.amount rows unbounded preceding
    )
),

free as (
    select vendor, billing_cycle, day, vendor_date, seconds, amount from days
    where seconds_left >= seconds
    union all
    select
        vendor, billing_cycle, day, vendor_date, free_seconds as seconds,
        {{ share_of('amount', 'free_seconds', 'last_day_calls.seconds') }} as amount
    from last_day_calls
    where free_seconds > 0
)

select vendor, billing_cycle, day, vendor_date, sum(seconds)::bigint as seconds, sum(amount) as amount
from free
group by all

-- There is no count without a log for the period, or from a log that never has such calls or units.
with logged as (
    select things.count_key, if(things.per like '%minute' and things.source = 'call_log', 60, 1) as scale
    from {{ ref('int_things_to_count') }} as things
    inner join {{ ref('int_logged_days') }} as days
        on things.source = days.source and things.vendor = coalesce(days.vendor, things.vendor)
    group by things.count_key, scale
    having
        bool_or(days.events > 0 and days.kind = {{ logged_kind('things') }})
        and bool_or(days.events > 0 and days.vendor_date between things.period_start and things.period_end)
        and bool_and(days.is_countable or days.vendor_date not between things.period_start and things.period_end)
),

calls as (
    select
        count_key,
        sum(quantity) as quantity,
        sum(attempts) as population,
        sum(attempts - calls) as surcharged,
        sum(calls) as calls,
        sum(wanted_attempts) as wanted_attempts,
        sum(untimed_calls) as untimed_calls,
        sum(whole_minutes) as whole_minutes,
        sum(timer_seconds) as timer_seconds,
        {{ divided('sum(unrated_seconds)', '60') }} as unpriced_quantity,
        sum(amount) as priced_amount,
        {{ rate_of('min(lowest_units)') }} as lowest_price,
        {{ rate_of('max(highest_units)') }} as highest_price,
        bool_and(has_increments) as has_increments,
        bool_or(has_marks) as has_marks
    from {{ ref('int_counted_calls') }}
    where is_in_period and is_ours
    group by count_key
),

events as (
    select
        count_key,
        sum(quantity) as quantity,
        sum(events) as population,
        sum(unsure_quantity) as unsure_quantity,
        bool_or(states_quantity) as states_quantity
    from {{ ref('int_counted_events') }}
    where is_in_period
    group by count_key
)

select
    logged.count_key,
    logged.scale,
    {{ divided('coalesce(found.quantity, 0)', 'logged.scale') }} as quantity,
    coalesce(found.unpriced_quantity, 0) as unpriced_quantity,
    coalesce(found.priced_amount, 0) as priced_amount,
    found.* exclude (count_key, quantity, unpriced_quantity, priced_amount)
from logged
left join (
    select * from calls
    union all by name
    select * from events
) as found on logged.count_key = found.count_key

union all by name
select * from {{ ref('int_counted_numbers') }}

union all by name
select *, quantity as surcharged from {{ ref('int_counted_short_calls') }}

union all by name
select * from {{ ref('int_counted_shortfalls') }}

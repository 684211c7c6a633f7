with things as (
    select things.*, classes.class_keys
    from {{ ref('int_things_to_count') }} as things
    left join {{ ref('int_charge_classes') }} as classes on things.charge_key = classes.charge_key
    where things.source = 'call_log'
),

traffic as (
    select *, {{ class_key() }} as class_key
    from {{ ref('int_hourly_traffic') }}
    where vendor in (select vendor from things) or vendor is null and jurisdiction is not null
),

-- The days beside the period, and calls with no known vendor, are not counted. They show what the count could miss.
hours as (
    select things.count_key, true as is_wanted, traffic.*
    from (select *, unnest(class_keys) as class_key from things) as things
    inner join traffic on things.class_key = traffic.class_key and traffic.destination is not null
    where traffic.vendor_date between things.period_start - 1 and things.period_end + 1

    union all

    select
        things.count_key,
        things.marks is null or list_has_any(things.marks, string_split(traffic.marks, chr(10))) is true as is_wanted,
        traffic.*
    from things
    inner join traffic on things.vendor = traffic.vendor and things.direction = traffic.direction
    where things.basis <> 'deck' and traffic.vendor_date between things.period_start - 1 and things.period_end + 1

    union all

    select things.count_key, true as is_wanted, traffic.*
    from things
    inner join traffic on traffic.vendor is null and things.direction = traffic.direction
    where traffic.vendor_date between things.period_start and things.period_end
)

select
    hours.count_key,
    hours.hour_start,
    hours.vendor_date between things.period_start and things.period_end as is_in_period,
    hours.is_logged and hours.vendor is not null as is_ours,
    -- Minutes stay in seconds until they are summed.
    case
        when not hours.is_wanted then 0
        when things.per = 'unanswered_attempt' then hours.attempts - hours.calls
        when things.per like '%attempt' then hours.attempts
        when things.per like '%call' then hours.calls
        else hours.seconds
    end as quantity,
    hours.attempts,
    hours.calls,
    if(hours.is_wanted, hours.attempts, 0) as wanted_attempts,
    if(hours.is_wanted, hours.untimed_calls, 0) as untimed_calls,
    if(hours.is_wanted, hours.whole_minutes, 0) as whole_minutes,
    if(hours.is_wanted, hours.timer_seconds, 0) as timer_seconds,
    hours.unrated_seconds,
    hours.amount,
    hours.lowest_units,
    hours.highest_units,
    hours.has_increments,
    hours.marks is not null as has_marks
from hours
inner join things on hours.count_key = things.count_key

-- Each wall-clock quarter hour that the days being cleaned can mention. A call can last a week.
with quarters as (
    select distinct
        batches.timezone,
        unnest(range(days.day - 2, days.day + 10, interval 15 minute)) as wall_time
    from (
        select distinct day from {{ source('build', 'days_to_clean') }}
    ) as days
    cross join (
        select distinct timezone from {{ ref('stg_call_batches') }}
        where timezone <> 'UTC'
    ) as batches
),

-- Clocks never change twice in two days, so a wall time has the offset of the day before or the day after.
offsets as (
    select
        timezone,
        wall_time,
        date_diff(
            'second', wall_time - interval 1 day, {{ to_wall_time('(wall_time - interval 1 day)', 'timezone') }}
        ) as before_s,
        date_diff(
            'second', wall_time + interval 1 day, {{ to_wall_time('(wall_time + interval 1 day)', 'timezone') }}
        ) as after_s
    from quarters
),

checked as (
    select
        *,
        {{ to_wall_time('(wall_time - to_seconds(before_s))', 'timezone') }} = wall_time as fits_before,
        {{ to_wall_time('(wall_time - to_seconds(after_s))', 'timezone') }} = wall_time as fits_after
    from offsets
)

select
    timezone,
    {{ quarter_hour('wall_time') }} as wall_quarter,
    -- A time in the skipped hour comes from a clock that had not changed yet.
    to_seconds(if(fits_after and not fits_before, after_s, before_s)) as utc_offset,
    if(fits_before and fits_after, before_s - after_s, 0)::integer as repeat_s
from checked

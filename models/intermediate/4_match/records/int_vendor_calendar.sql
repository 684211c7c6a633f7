-- The days of this run's windows, and one more each way for a timestamp that daylight saving moves.
with windows as (
    select * from {{ ref('int_days_to_match') }}
    where (vendor, day) in (select (vendor, day) from {{ ref('int_hourly_rows', days='this_run') }})
),

days as (
    select distinct vendor, unnest(range(reads_from::date - 1, reads_until::date + 2, interval 1 day))::date as day
    from windows
),

quarters as (
    {{ vendor_calendar('days') }}
)

select * from quarters

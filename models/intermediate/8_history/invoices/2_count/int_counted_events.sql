-- An event with no known vendor may be any vendor's. The days beside the period show what the count could miss.
select
    things.count_key,
    logged.hour_start,
    logged.hour_start >= things.begins_at and logged.hour_start < things.ends_at as is_in_period,
    logged.quantity,
    logged.row_count - logged.repeated_count as events,
    logged.unsure_quantity,
    logged.states_quantity
from {{ ref('int_things_to_count') }} as things
inner join {{ ref('int_hourly_rows') }} as logged
    on
        logged.unit is not null and {{ unit_name('things.per') }} = {{ unit_name('logged.unit') }}
        and things.vendor = coalesce(logged.vendor, things.vendor)
where
    things.source = 'usage_log'
    and logged.hour_start between things.begins_at - interval 1 day and things.ends_at + interval 1 day

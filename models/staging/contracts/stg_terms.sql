select
    vendor,
    starts_on,
    lead(starts_on, 1, date '9999-12-31') over (partition by vendor order by starts_on) as ends_before,
    (settings ->> '$.increments[0]')::integer as first_increment_s,
    (settings ->> '$.increments[1]')::integer as next_increment_s,
    (settings ->> 'decimals')::integer as decimals,
    settings ->> 'rounding' as rounding,
    ((settings ->> 'duration_tolerance_s')::decimal(9, 3) * 1000)::integer as tolerance_ms
from {{ source('settings', 'terms') }}

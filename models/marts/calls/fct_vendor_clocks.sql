select
    vendor,
    day as call_date,
    feed as own_feed,
    sample_count,
    offset_s as offset_seconds,
    drift_s_per_day as drift_seconds_per_day,
    time_step_s as time_step_seconds,
    median_delay_s as median_delay_seconds
from {{ ref('int_daily_clocks') }}

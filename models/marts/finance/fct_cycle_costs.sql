select * exclude (period_start, period_end, last_day) from {{ ref('int_cycle_costs') }}

with fraud as (
    select settings -> 'fraud' as given from {{ source('settings', 'general') }}
),

signals (signal, name, level_key, window_hours) as (
    values
    ('irsf', 'revenue-share fraud', 'minutes', 6),
    ('wangiri', 'one-ring scam', 'numbers', 24),
    ('traffic_pumping', 'traffic pumping', 'minutes', 24),
    ('robocall', 'robocall', 'numbers', 2),
    ('concurrency', 'many calls at once', 'lines', 1),
    ('false_answer', 'false answer', 'calls', 24)
)

select
    signals.signal,
    signals.name,
    signals.level_key,
    signals.window_hours,
    (fraud.given -> signals.signal ->> signals.level_key)::bigint as threshold,
    (fraud.given ->> 'baseline_factor')::double as baseline_factor,
    (fraud.given ->> 'quiet_hours')::integer as quiet_hours,
    (fraud.given -> signals.signal ->> 'calls')::bigint as least_calls,
    (fraud.given -> signals.signal ->> 'brief_share')::decimal(9, 8) as brief_share,
    (fraud.given -> signals.signal ->> 'hours')::integer as least_hours,
    (fraud.given -> signals.signal ->> 'dear_hours')::integer as dear_hours,
    (fraud.given -> signals.signal ->> 'dear_factor')::decimal(12, 4) as dear_factor,
    (fraud.given -> signals.signal ->> 'excess_share')::double as excess_share
from signals
cross join fraud

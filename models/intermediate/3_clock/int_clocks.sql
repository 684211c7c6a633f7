-- With a scope, its rows are hashed. So a clock that is learnt again, and comes out the same, matches no day again.
{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor', 'from': 'day', 'until': 'day'}}) }}

{% set usual_delay_s = 10 %}
{% set unsure_s = 90 %} {# how far off a clock may be with no samples #}
{% set least_late_s = 65 %} {# after it was dialled, within which a call may connect #}
{% set most_late_s = 240 %}
{% set slow_margin = 1.3 %} {# over the slowest sampled delay #}

with logs as (
    select distinct logged.vendor, batches.feed, logged.day
    from {{ ref('int_hourly_rows', days='this_run') }} as logged
    inner join {{ ref('stg_call_batches') }} as batches on logged.batch_id = batches.batch_id
    where batches.kind = 'call_log' and logged.vendor is not null
),

hours as (
    select *, unnest(range(day, day + 1, interval 1 hour)) as began_at from logs
),

-- Where a day has two peaks, each hour goes with the one that the nearest hour with votes prefers.
hourly_winners as (
    select
        votes.vendor,
        votes.feed,
        votes.day,
        date_trunc('hour', votes.anchor_at) as began_at,
        peaks.peak_s,
        peaks.peak_rank
    from {{ ref('int_clock_votes') }} as votes
    inner join {{ ref('int_clock_peaks') }} as peaks
        on votes.vendor = peaks.vendor and votes.feed = peaks.feed and votes.day = peaks.day
    where abs(votes.gap_ms - peaks.peak_s * 1000) <= {{ var('clock_peak_ms') }} and votes.durations_agree
    group by votes.vendor, votes.feed, votes.day, began_at, peaks.peak_s, peaks.peak_rank
    qualify row_number() over (
        partition by votes.vendor, votes.feed, votes.day, began_at order by sum(votes.vote) desc, peaks.peak_rank asc
    ) = 1
),

chosen as (
    select
        hours.*,
        coalesce(winners.peak_s, strongest.peak_s) as peak_s
    from hours
    left join hourly_winners as winners
        on hours.vendor = winners.vendor and hours.feed = winners.feed and hours.day = winners.day
    left join {{ ref('int_clock_peaks') }} as strongest
        on
            hours.vendor = strongest.vendor and hours.feed = strongest.feed and hours.day = strongest.day
            and strongest.peak_rank = 1
    qualify row_number() over (
        partition by hours.vendor, hours.feed, hours.began_at
        order by abs(epoch(winners.began_at - hours.began_at)), winners.peak_rank
    ) = 1
),

-- With no evidence at all, the clocks are taken to agree roughly.
fitted as (
    select
        chosen.vendor,
        chosen.feed,
        chosen.day,
        chosen.began_at,
        coalesce(fits.sample_count, 0) as sample_count,
        coalesce(fits.step_s, 1) as step_s,
        coalesce(fits.drift_s_per_day, 0) as drift_s_per_day,
        coalesce(fits.offset_s + fits.drift_s_per_day * (hour(chosen.began_at) - 11.5) / 24, 0) as offset_s,
        coalesce(fits.median_delay_s, {{ usual_delay_s }}) as median_delay_s,
        coalesce(fits.slow_delay_s, 0) as slow_delay_s,
        conventions.talk_factor,
        conventions.rewrites_caller,
        conventions.logs_both_legs
    from chosen
    left join {{ ref('int_log_conventions') }} as conventions
        on chosen.vendor = conventions.vendor and chosen.feed = conventions.feed and chosen.day = conventions.day
    left join {{ ref('int_clock_fits') }} as fits
        on
            chosen.vendor = fits.vendor and chosen.feed = fits.feed and chosen.day = fits.day
            and chosen.peak_s = fits.peak_s
)

select
    vendor,
    feed,
    day,
    {{ hour_of('epoch_ms(began_at)') }} as utc_hour,
    coalesce(talk_factor, 0)::tinyint as talk_factor,
    coalesce(rewrites_caller, false) as rewrites_caller,
    coalesce(logs_both_legs, false) as logs_both_legs,
    sample_count,
    drift_s_per_day,
    (offset_s * 1000)::bigint as offset_ms,
    (step_s * 1000)::integer as step_ms,
    (median_delay_s * 1000)::integer as median_delay_ms,
    -- The fewer the samples, the wider the window in which a partner is looked for.
    ((2 + step_s / 10 + {{ unsure_s }} / (sample_count + 1)) * 1000)::integer as early_ms,
    (least(
        greatest(slow_delay_s * {{ slow_margin }}, {{ least_late_s }}) + {{ unsure_s }} / (sample_count + 1),
        {{ most_late_s }}
    ) * 1000)::integer as late_ms
from fitted

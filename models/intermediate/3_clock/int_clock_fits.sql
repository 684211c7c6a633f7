{% set least_stamps = 12 %} {# that can show a step #}
{% set least_dialled_seconds = 6 %} {# different ones #}
{% set evening_hour = 21 %}
{% set busy_samples = 2000 %}
{% set least_part_samples = 20 %} {# in an eighth of the day, to show drift #}
{% set delay_quantiles = [0.004, 0.5, 0.995] %} {# quickest, usual and slowest #}
{% set usual_delay_s = 10 %} {# where no sample shows it #}
{% set zone_s = 90 %} {# a peak this near a half hour is taken for it #}

with near_peak as (
    select votes.*, peaks.peak_s
    from {{ ref('int_clock_votes') }} as votes
    inner join {{ ref('int_clock_peaks') }} as peaks
        on votes.vendor = peaks.vendor and votes.feed = peaks.feed and votes.day = peaks.day
    where abs(votes.gap_ms - peaks.peak_s * 1000) <= {{ var('clock_peak_ms') }}
),

-- Times cut to a step, such as whole minutes, show it by all being multiples of it.
steps as (
    select
        vendor,
        feed,
        day,
        peak_s,
        round(peak_s / 1800) * 1800 as half_hour_s,
        case
            when min(time_step_s) > 1 then min(time_step_s)
            when count(distinct connected_at) < {{ least_stamps }} then 1
            when count(distinct epoch_ms(anchor_at) % 60000) < {{ least_dialled_seconds }} then 1
            when max(second(connected_at)) = 0 then 60
            when max(second(connected_at) % 30) = 0 then 30
            when max(second(connected_at) % 15) = 0 then 15
            when max(second(connected_at) % 10) = 0 then 10
            when max(second(connected_at) % 6) = 0 then 6
            when max(second(connected_at) % 5) = 0 then 5
            else 1
        end as step_s
    from near_peak
    group by all
),

-- Only a call with one possible partner says for certain how long connecting took.
certain as (
    select
        near_peak.vendor,
        near_peak.feed,
        near_peak.day,
        near_peak.peak_s,
        near_peak.knows_answer,
        steps.step_s,
        near_peak.connected_at < near_peak.day + interval {{ evening_hour }} hour as is_before_evening,
        epoch(near_peak.anchor_at - near_peak.day::timestamp) / 86400 - 0.5 as days_from_noon,
        near_peak.gap_ms / 1000 + steps.step_s as gap_s
    from near_peak
    inner join steps
        on
            near_peak.vendor = steps.vendor and near_peak.feed = steps.feed and near_peak.day = steps.day
            and near_peak.peak_s = steps.peak_s
    where near_peak.durations_agree
    qualify
        count(*) over (partition by near_peak.call_key, near_peak.peak_s) = 1
        and count(*) over (partition by near_peak.record_key, near_peak.feed, near_peak.day, near_peak.peak_s) = 1
),

-- A busy day can spare its last hours. Its clock then stands when their records come in the next day's file.
busy as (
    select vendor, feed, day, peak_s
    from certain
    where is_before_evening
    group by all
    having count(*) >= {{ busy_samples }}
),

samples as (
    select certain.*
    from certain
    anti join busy
        on
            certain.vendor = busy.vendor and certain.feed = busy.feed and certain.day = busy.day
            and certain.peak_s = busy.peak_s and not certain.is_before_evening
),

-- The quickest connections vary least, so drift is read from how they move through the day.
quickest as (
    select
        vendor,
        feed,
        day,
        peak_s,
        floor(days_from_noon * 8) as eighth,
        median(days_from_noon) as days_from_noon,
        quantile_cont(gap_s, 0.1) as gap_s
    from samples
    group by all
    having count(*) >= {{ least_part_samples }} * sqrt(any_value(step_s))
),

-- The median slope between any two parts of the day is not moved by one odd part.
drifts as (
    select
        earlier.vendor,
        earlier.feed,
        earlier.day,
        earlier.peak_s,
        round(median((later.gap_s - earlier.gap_s) / (later.days_from_noon - earlier.days_from_noon)), 1) as drift
    from quickest as earlier
    inner join quickest as later
        on
            earlier.vendor = later.vendor and earlier.feed = later.feed and earlier.day = later.day
            and earlier.peak_s = later.peak_s and earlier.eighth + 2 <= later.eighth
    group by all
    having count(*) >= 3
),

spreads as (
    select
        samples.vendor,
        samples.feed,
        samples.day,
        samples.peak_s,
        coalesce(drifts.drift, 0) as drift_s_per_day,
        count(*) as sample_count,
        bool_and(samples.knows_answer) as knows_answer,
        quantile_disc(
            samples.gap_s - coalesce(drifts.drift, 0) * samples.days_from_noon, {{ delay_quantiles }}
        ) as gaps_s
    from samples
    left join drifts
        on
            samples.vendor = drifts.vendor and samples.feed = drifts.feed and samples.day = drifts.day
            and samples.peak_s = drifts.peak_s
    group by all
)

select
    steps.vendor,
    steps.feed,
    steps.day,
    steps.peak_s,
    steps.step_s,
    coalesce(spreads.sample_count, 0) as sample_count,
    coalesce(spreads.drift_s_per_day, 0) as drift_s_per_day,
    -- The offset is the gap of a call that connects at once. Few samples are unlikely to include one.
    round(coalesce(
        spreads.gaps_s[1] - 1 - steps.step_s / 20
        - (if(spreads.knows_answer, 1, {{ usual_delay_s }}) + steps.step_s) / spreads.sample_count,
        if(abs(steps.peak_s - steps.half_hour_s) <= {{ zone_s }}, steps.half_hour_s, null),
        steps.peak_s - {{ usual_delay_s }}
    ), 1) as offset_s,
    round(greatest(coalesce(spreads.gaps_s[2] - steps.step_s / 2 - offset_s, {{ usual_delay_s }}), 2), 1)
        as median_delay_s,
    round(coalesce(spreads.gaps_s[3] - steps.step_s / 2 - offset_s, 0), 1) as slow_delay_s
from steps
left join spreads
    on
        steps.vendor = spreads.vendor and steps.feed = spreads.feed and steps.day = spreads.day
        and steps.peak_s = spreads.peak_s

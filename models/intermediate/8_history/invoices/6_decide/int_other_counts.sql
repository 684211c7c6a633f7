{% set widest_zone_h = 14 %}
{% set long_call_minutes = 60 %}

with counts as (
    select * from {{ ref('int_count_costs') }}
    where charge_key in (select charge_key from {{ ref('int_price_errors') }})
),

hours as (
    select count_key, hour_start, is_in_period, is_ours, quantity from {{ ref('int_counted_calls') }}
    union all
    select count_key, hour_start, is_in_period, true as is_ours, quantity from {{ ref('int_counted_events') }}
),

-- What the count would gain if the period began and ended in each other time zone.
gains as (
    select
        hours.count_key,
        sum(hours.quantity * (
            (
                hours.hour_start - to_hours(shifts.shift_h) >= counts.begins_at
                and hours.hour_start - to_hours(shifts.shift_h) < counts.ends_at
            )::integer - hours.is_in_period::integer
        )) as quantity
    from hours
    inner join counts on hours.count_key = counts.count_key
    cross join (select unnest(generate_series(-{{ widest_zone_h }}, {{ widest_zone_h }})) as shift_h) as shifts
    where
        hours.is_ours and (
            hours.hour_start < counts.begins_at + to_hours({{ widest_zone_h }} + 1)
            or hours.hour_start >= counts.ends_at - to_hours({{ widest_zone_h }} + 1)
        )
    group by hours.count_key, shifts.shift_h
),

measured as (
    select
        *,
        (
            select max(quantity) from gains
            where gains.count_key = counts.count_key
        ) as shifted_quantity,
        (
            select sum(quantity) from hours
            where hours.count_key = counts.count_key and hours.is_in_period and not hours.is_ours
        ) as unplaced_quantity
    from counts
),

-- A missing length or term holds the part that it could explain. Any other count matters only if it explains the line.
other_counts as (
    select
        count_key,
        unnest([ -- noqa: AL03
            (
                'period_edge', {{ divided('shifted_quantity', 'scale') }}, false,
                'Our count agrees if the period ends in another time zone'
            ),
            ('period_edge', next_month_quantity, false, 'We hold that many numbers in the month after the period'),
            (
                'count_incomplete', {{ divided('unplaced_quantity', 'scale') }}, false,
                'Our count agrees if calls on unnamed trunks, and CDRs that are not in our logs, are added'
            ),
            (
                'count_incomplete', unsure_quantity, false,
                'Our count agrees if rows with no event_id, which were dropped as repeats, are added'
            ),
            (
                'count_incomplete', if(per like '%minute', untimed_calls * {{ long_call_minutes }}, 0), true,
                'Our log gives no talk time for ' || {{ counted('untimed_calls', 'call') }}
            ),
            (
                'line_unclear', if(per like '%minute' and basis <> 'deck', whole_minutes - counted_quantity, 0), false,
                'Our count agrees if each call is counted in whole minutes'
            ),
            (
                'line_unclear', if(per like '%call', wanted_attempts - quantity, 0), false,
                'Our count agrees if unanswered calls are added'
            ),
            (
                'price_unknown', if(per like '%minute' and not has_increments, whole_minutes - counted_quantity, 0),
                true, 'Neither the settings nor the deck state the vendor''s increments'
            ),
            (
                'price_unknown',
                if(per = 'short_call' and fee_on is null and counted_quantity > 0, quantity - counted_quantity, 0),
                true, 'The settings do not say, with fee_on, whether the fee is on all short calls or only the excess'
            )
        ]::struct(
            doubt_type varchar, more_quantity decimal(18, 6), holds_its_part boolean, seen varchar
        )[], recursive := true)
    from measured
)

select * from other_counts
where more_quantity > 0

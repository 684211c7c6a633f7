with calls as (
    select * from {{ ref('int_calls_priced') }}
    where record_key is not null and coalesce({{ net_amount() }}, implied_amount) > {{ fair_amount() }}
),

overcharged as (
    select
        * exclude (
            expected_seconds, row_key, is_ambiguous, caller_text, other_caller, trunk, own_extra, vendor_extra,
            own_batch_id, own_file, own_line, destination, billed_amount, own_outcome, own_talk_ms, implied_amount,
            marks, own_status, unrounded_units, shown_parts, next_band
        ),
        other_caller is not null as callers_differ,
        implied_amount is not null as is_charge_implied,
        coalesce(billed_amount, implied_amount) as billed_amount,
        coalesce({{ net_amount() }}, implied_amount) as net_amount,
        {{ fair_amount() }} as fair_amount,
        coalesce(expected_seconds, 0) as expected_seconds,
        if(continues_key is null, own_outcome, 'answered') as own_outcome,
        coalesce(own_talk_ms, talk_left_ms) as own_talk_ms
    from ({{ with_price('calls') }}) as priced_calls
),

shown as (
    select
        vendor,
        day,
        max(decimals_shown) as decimals_shown,
        sum(calls_with_lrn) > 0 as day_shows_lrns
    from {{ ref('int_daily_totals') }}
    group by all
),

-- Where the contract is silent, these are the terms kindest to the vendor. Only what exceeds them is proved.
kindest as (
    select
        overcharged.*,
        shown.* exclude (vendor, day),
        if(overcharged.has_decimals, overcharged.decimals, coalesce(shown.decimals_shown, 8)) as kind_decimals,
        if(overcharged.has_rounding, overcharged.rounding, 'up') as kind_rounding,
        coalesce(nullif(overcharged.billed_seconds, 0), overcharged.expected_seconds) as priced_seconds,
        if(
            overcharged.has_increments or overcharged.stated_seconds > 0,
            priced_seconds, greatest(priced_seconds + 59, 90)
        ) as top_seconds,
        if(
            overcharged.has_increments,
            overcharged.expected_seconds, least(top_seconds, {{ longest_billing('overcharged.expected_seconds') }})
        ) as kind_seconds,
        -- The talk time behind the vendor's seconds, for any part of the price that has its own increments.
        case
            when overcharged.parts is null then null
            when priced_seconds <= overcharged.expected_seconds then overcharged.timed_seconds
            else {{ whole_seconds('overcharged.vendor_duration_ms', 'priced_seconds') }}
        end::integer as priced_timed_seconds
    from overcharged
    inner join shown on overcharged.vendor = shown.vendor and overcharged.day = shown.day
),

unrounded as (
    select
        *,
        {{ charge_ticks('expected_seconds') }} as expected_ticks,
        {{ charge_ticks('kind_seconds') }} as kind_ticks,
        {{ charge_ticks('top_seconds', 'priced_timed_seconds') }} as top_ticks
    from kindest
),

-- With no deck row, nothing can be said against the CDR's rate.
priced as (
    select
        * exclude (expected_ticks, kind_ticks, top_ticks),
        {{ rounded_charge('expected_ticks', 'kind_decimals', 'kind_rounding') }} as kindly_rounded,
        {{ rounded_charge('kind_ticks', 'kind_decimals', 'kind_rounding') }} as kindly_timed,
        if(rate_key is null, net_amount, {{ rounded_charge('top_ticks', 'kind_decimals', 'kind_rounding') }})
            as as_timed
    from unrounded
),

-- From the fair amount up to the billed one, correcting one thing at a time. No step goes down or passes the bill.
-- Where no seconds are due, rates and increments do not come into it.
climbed as (
    select
        * exclude (kind_seconds, top_seconds, kindly_rounded, kindly_timed, as_timed),
        if(expected_seconds = 0, fair_amount, greatest(least(kindly_rounded, net_amount), fair_amount))
            as after_rounding,
        if(expected_seconds = 0, fair_amount, greatest(least(kindly_timed, net_amount), after_rounding))
            as after_increments,
        if(expected_seconds = 0, net_amount, greatest(least(as_timed, net_amount), after_increments)) as after_seconds
    from priced
)

select
    climbed.* exclude (
        after_rounding, after_increments, after_seconds, parts, timed_seconds, free_under_ms, attempt_fee_units,
        minimum_units, fraction_ms, talk_left_ms
    ),
    {{ rates_in('climbed.parts') }} as chosen_rates,
    -- The rows behind a price that is more than a fee, a first rate and a rate.
    case
        when
            len(chosen_rates) > 1 or climbed.parts is not null and climbed.first_rate_units is null
            then list_aggregate(
                list_sort(list_distinct(flatten(list_transform(climbed.parts, lambda part: list_transform(
                    part.steps, lambda step: {{ deck_place('step.deck_file', 'step.deck_sheet', 'step.deck_line') }}
                ))))),
                'string_agg', '; '
            )
    end as price_sources,
    climbed.after_rounding - climbed.fair_amount as unstated_rounding_amount,
    climbed.after_increments - climbed.after_rounding as unstated_increment_amount,
    climbed.after_seconds - climbed.after_increments as seconds_amount,
    climbed.net_amount - climbed.after_seconds as pricing_amount,
    epoch_ms(climbed.own_answered_at) - epoch_ms(climbed.own_initiated_at) as ring_ms,
    coalesce(
        ring_ms > 0 and climbed.billed_seconds between
        {{ billable_seconds('own_talk_ms + ring_ms - tolerance_ms - 999', 'first_increment_s', 'next_increment_s') }}
        and {{ billable_seconds('own_talk_ms + ring_ms + tolerance_ms', 'first_increment_s', 'next_increment_s') }},
        false
    ) as fits_ring_time
from climbed

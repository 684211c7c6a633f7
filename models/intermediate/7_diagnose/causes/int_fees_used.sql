-- One charge cannot show whether its excess is a fee or a rate. Calls of different lengths can:
-- a fee stays the same, and the excess from a rate grows with the seconds. Amounts are in ten-billionths.
with mispriced as (
    select
        record_key,
        vendor,
        day,
        hash(pool, rate_key, chosen_rates, jurisdiction) as price_key,
        fee_units,
        kind_decimals,
        priced_seconds as seconds,
        {{ rate_units('billed_amount') }}::hugeint as billed,
        {{ rate_units('pricing_amount') }}::hugeint as excess,
        {{ last_place_units('kind_decimals') }} as noise,
        excess < {{ last_place_units(decimals_shown('billed_amount')) }} as may_be_rounding
    from {{ ref('int_overcharges_to_diagnose') }}
    where pricing_amount > 0 and reversed_amount is null
),

ends as (
    select
        price_key,
        min({ 'seconds': seconds, 'excess': excess }) as shortest,
        max({ 'seconds': seconds, 'excess': excess }) as longest,
        max(noise) as noise
    from mispriced
    group by all
    having min(seconds) < max(seconds) and not bool_and(may_be_rounding)
),

-- The line through a deck row's shortest and longest call, at no seconds. Rounding blurs it.
lines as (
    select
        *,
        longest.seconds - shortest.seconds as span,
        (shortest.excess * longest.seconds - longest.excess * shortest.seconds) // span as at_no_seconds,
        noise::hugeint * (shortest.seconds + longest.seconds) // span as blur
    from ends
),

on_the_line as (
    select
        mispriced.record_key,
        abs(
            (mispriced.excess - lines.shortest.excess) * lines.span
            - (lines.longest.excess - lines.shortest.excess) * (mispriced.seconds - lines.shortest.seconds)
        ) <= 2 * lines.noise::hugeint * lines.span as is_on_line,
        -- The roundest amount within the blur.
        list_filter(
            list_transform(
                [100000000, 10000000, 1000000, 100000, 10000, 1000, 100],
                lambda place: (lines.at_no_seconds + place // 2) // place * place
            ),
            lambda fee: abs(fee - lines.at_no_seconds) <= lines.blur
        )[1] as fee
    from mispriced
    inner join lines on mispriced.price_key = lines.price_key
    where lines.at_no_seconds > 2 * lines.blur
    window deck_row as (partition by mispriced.price_key)
    -- Any two points are on a line, so it takes three lengths, unless the line is flat.
    qualify
        is_on_line and count(if(is_on_line, 1, null)) over deck_row * 2 > count(*) over deck_row
        and (
            count(distinct mispriced.seconds) filter (where is_on_line) over deck_row >= 3
            or lines.shortest.excess = lines.longest.excess
        )
),

-- A fee on every destination shows across a day, however few calls each has.
daily_fees as (
    select vendor, day, excess
    from mispriced
    group by vendor, day, excess
    qualify
        count(*) * 2 > sum(count(*)) over (partition by vendor, day)
        and count(distinct seconds) >= 3 and not bool_and(may_be_rounding)
),

fees as (
    select
        mispriced.*,
        case
            when mispriced.fee_units > 2 * noise and abs(mispriced.excess - mispriced.fee_units) < noise
                then mispriced.excess
            when on_the_line.fee is not null then on_the_line.fee
            when daily_fees.excess is not null then mispriced.excess
            -- Alone, it is a fee if it is in whole half cents, and no rate of five decimals gives the charge.
            when
                mispriced.excess % 50000000 = 0 and mispriced.kind_decimals >= 5
                and abs(
                    (((billed - mispriced.fee_units) * 60 // seconds + 50000) // 100000 * 100000) * seconds // 60
                    + mispriced.fee_units - billed
                ) >= noise
                then mispriced.excess
        end as extra_units
    from mispriced
    left join on_the_line on mispriced.record_key = on_the_line.record_key
    left join daily_fees
        on
            mispriced.vendor = daily_fees.vendor and mispriced.day = daily_fees.day
            and mispriced.excess = daily_fees.excess
)

select
    record_key,
    -- What is left within rounding is no second fault.
    {{ rate_of('if(excess - extra_units <= noise, excess, extra_units)') }}::decimal(18, 8) as extra_fee,
    fee_units > 0 and abs(extra_units - fee_units) < noise as is_repeated
from fees
where extra_units is not null

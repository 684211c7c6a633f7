{# Each UTC quarter hour of the vendor-days in `days`, with the vendor's own date, cycle, terms and time band. #}
{% macro vendor_calendar(days) %}
    -- A vendor's day, cycle and terms all begin at its own midnight.
    with vendor_days as (
        select days.vendor, days.day, vendors.timezone, vendors.currency, vendors.cycle_start_day
        from {{ days }} as days
        inner join {{ ref('stg_billing_calendars') }} as vendors on days.vendor = vendors.vendor
    ),

    zone_quarters as (
        select
            timezone,
            day,
            {{ quarter_hour('began_at') }} as utc_quarter,
            {{ to_wall_time('began_at', 'timezone') }} as wall_time,
            wall_time::date as vendor_date,
            (isodow(wall_time) - 1) * 96 + hour(wall_time) * 4 + minute(wall_time) // 15 as week_quarter
        from (
            select timezone, day, unnest(range(day, day + 1, interval 15 minute)) as began_at
            from (select distinct timezone, day from vendor_days)
        )
    ),

    dates as (
        select
            dates.* exclude (cycle_start_day),
            {{ cycle_start('dates.vendor_date', 'dates.cycle_start_day') }} as billing_cycle,
            terms.* exclude (vendor, starts_on, ends_before, marked_columns, marked_fees)
        from (select *, day + unnest([-1, 0, 1]) as vendor_date from vendor_days) as dates
        inner join {{ ref('stg_terms') }} as terms
            on dates.vendor = terms.vendor and dates.vendor_date >= terms.starts_on and dates.vendor_date < terms.ends_before
    ),

    quarters as not materialized (
        select dates.* exclude (day, timezone), zones.utc_quarter, zones.week_quarter
        from dates
        inner join zone_quarters as zones
            on dates.timezone = zones.timezone and dates.day = zones.day and dates.vendor_date = zones.vendor_date
    ),

    -- Few vendors have time bands.
    banded as (
        select
            vendor,
            utc_quarter,
            stated_bands[
                list_position(list_transform(band_quarters, lambda band: list_contains(band, week_quarter)), true)
            ] as time_band,
            -- Quarter hours with one number choose the same rows of a deck.
            dense_rank() over (partition by vendor order by stated_bands, time_band)::integer as band_number
        from quarters
        where vendor in (select vendor from {{ ref('stg_terms') }} where len(stated_bands) > 0)
    ),

    changes as (
        select
            *,
            band_number <> lag(band_number) over in_order as opens_band,
            lag(band_number) over in_order as number_before
        from banded
        window in_order as (partition by vendor order by utc_quarter)
    ),

    -- A call can begin in one band and end in the next.
    bands as (
        select
            * exclude (opens_band, number_before),
            epoch_ms(900000 * max(utc_quarter) filter (where opens_band) over so_far) as band_began_at,
            arg_max(number_before, utc_quarter) filter (where opens_band) over so_far as previous_band_number,
            epoch_ms(900000 * min(utc_quarter) filter (where opens_band) over later) as band_ends_at,
            arg_min(coalesce(time_band, ''), utc_quarter) filter (where opens_band) over later as next_time_band
        from changes
        window
            so_far as (partition by vendor order by utc_quarter range between 96 preceding and current row),
            later as (partition by vendor order by utc_quarter range between 1 following and 96 following)
    )

    select
        quarters.* exclude (week_quarter, band_quarters),
        bands.* exclude (vendor, utc_quarter) replace (coalesce(bands.band_number, 1) as band_number)
    from quarters
    left join bands on quarters.vendor = bands.vendor and quarters.utc_quarter = bands.utc_quarter
{% endmacro %}

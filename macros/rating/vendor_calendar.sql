{# Each UTC quarter hour of the vendor-days in `days`, with the vendor's own date, cycle, terms, time band and rates. #}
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
            began_at,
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
            terms.starts_on as terms_from,
            terms.first_increment_s,
            terms.next_increment_s,
            terms.tolerance_ms,
            terms.rates_on_lrn,
            terms.splits_at_bands,
            terms.attempt_fee_units > 0 as charges_attempts,
            terms.stated_bands,
            terms.band_quarters,
            if(list_contains(terms.holidays, dates.vendor_date), terms.holiday_band, null) as holiday_band
        from (select *, day + unnest([-1, 0, 1]) as vendor_date from vendor_days) as dates
        inner join {{ ref('stg_terms') }} as terms
            on dates.vendor = terms.vendor and dates.vendor_date >= terms.starts_on and dates.vendor_date < terms.ends_before
    ),

    quarters as (
        select
            dates.* exclude (day, timezone, stated_bands, band_quarters, holiday_band),
            zones.began_at,
            {{ quarter_hour('zones.began_at') }} as utc_quarter,
            coalesce(
                dates.holiday_band,
                case when len(dates.band_quarters) > 0 then dates.stated_bands[list_position(
                    list_transform(dates.band_quarters, lambda band: list_contains(band, zones.week_quarter)), true
                )] end,
                ''
            ) as time_band
        from dates
        inner join zone_quarters as zones
            on dates.timezone = zones.timezone and dates.day = zones.day and dates.vendor_date = zones.vendor_date
    ),

    -- Between two of these moments, none of a vendor's rates begins or ends.
    rate_changes as (
        select distinct vendor, unnest([effective_from, effective_to]) as changed_at
        from (
            select distinct vendor, effective_from, effective_to from {{ ref('int_rates') }}
            where effective_to > (select min(day)::timestamp from vendor_days)
        )
    ),

    stretches as (
        select
            quarters.*,
            rate_changes.changed_at,
            quarters.time_band <> lag(quarters.time_band) over in_order as opens_band
        from quarters
        asof left join rate_changes
            on quarters.vendor = rate_changes.vendor and quarters.began_at + interval 15 minute > rate_changes.changed_at
        window in_order as (partition by quarters.vendor order by quarters.began_at)
    )

    select
        * exclude (changed_at),
        -- A moment with the same rates as all of this quarter hour. Null if they change within it.
        if(changed_at > began_at, null, min(began_at) filter (where began_at >= changed_at) over (partition by vendor, changed_at))
            as rates_as_at,
        min(if(opens_band, began_at, null)) over (
            partition by vendor order by began_at rows between 1 following and unbounded following
        ) as band_ends_at
    from stretches
{% endmacro %}

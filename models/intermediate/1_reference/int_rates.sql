{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'effective_from', 'until': 'effective_to'}}) }}

with listed as not materialized (
    select * from {{ ref('int_deck_rows') }}
),

-- The time for which a row is in force before its notice has run, under each set of terms.
in_notice_period as (
    select
        listed.*,
        greatest(listed.effective_from, {{ to_utc('terms.starts_on', 'vendors.timezone') }}) as waits_from,
        least(
            listed.effective_to,
            {{ to_utc('least(listed.notified_on + terms.notice_days, terms.ends_before)', 'vendors.timezone') }}
        ) as waits_until
    from listed
    inner join {{ ref('stg_terms') }} as terms on listed.vendor = terms.vendor
    inner join {{ ref('stg_vendors') }} as vendors on listed.vendor = vendors.vendor
    where listed.notified_on is not null and terms.notice_days is not null and waits_from < waits_until
),

-- What such calls cost just before. A new, longer prefix raises the price of the shorter one that it splits.
with_earlier as (
    select in_notice_period.* exclude (leading_digits), earlier
    from (
        select *, left(prefix, unnest(range(1, length(prefix) + 1))) as leading_digits
        from in_notice_period
    ) as in_notice_period
    inner join listed as earlier
        on
            in_notice_period.vendor = earlier.vendor and in_notice_period.direction = earlier.direction
            and in_notice_period.leading_digits = earlier.prefix
    where
        earlier.effective_from < in_notice_period.effective_from
        and earlier.effective_to >= in_notice_period.effective_from
        and starts_with(in_notice_period.origin_prefix, earlier.origin_prefix)
        and earlier.time_band in ('', in_notice_period.time_band)
    qualify row_number() over (
        partition by in_notice_period.rate_key, in_notice_period.waits_from
        order by
            length(earlier.prefix) desc, length(earlier.origin_prefix) desc, earlier.time_band desc,
            earlier.effective_from desc
    ) = 1
),

-- Until then the earlier price stands in for it. Whatever the new row lowers is lowered at once.
prior_rates as (
    select
        rate_key as awaited_rate_key,
        vendor,
        direction,
        prefix,
        origin_prefix,
        time_band,
        destination,
        earlier.deck_file,
        earlier.deck_line,
        notified_on,
        effective_from as listed_from,
        waits_from,
        waits_until,
        states_fee,
        least(international_units, earlier.international_units) as international_units,
        least(interstate_units, earlier.interstate_units) as interstate_units,
        least(intrastate_units, earlier.intrastate_units) as intrastate_units,
        least(indeterminate_units, earlier.indeterminate_units) as indeterminate_units,
        if(earlier.first_rate_units is null, null, least(first_rate_units, earlier.first_rate_units))
            as first_rate_units,
        least(fee_units, earlier.fee_units) as fee_units,
        first_increment_s,
        next_increment_s
    from with_earlier
    where
        with_earlier.international_units > earlier.international_units
        or with_earlier.interstate_units > earlier.interstate_units
        or with_earlier.intrastate_units > earlier.intrastate_units
        or with_earlier.indeterminate_units > earlier.indeterminate_units
        or with_earlier.first_rate_units > coalesce(earlier.first_rate_units, earlier.international_units)
        or with_earlier.fee_units > earlier.fee_units
),

-- A call can run on into another time band, so a row knows its prefix's rates at other hours.
bands as (
    select
        vendor,
        direction,
        prefix,
        origin_prefix,
        effective_from,
        map_from_entries(list((time_band, {
            'international_units': international_units,
            'interstate_units': interstate_units,
            'intrastate_units': intrastate_units,
            'indeterminate_units': indeterminate_units
        }) order by time_band)) as band_rates
    from listed
    semi join listed as banded on listed.vendor = banded.vendor and banded.time_band <> ''
    group by all
    having count(*) > 1
)

select listed.*, listed.effective_from as listed_from, bands.band_rates
from listed
left join bands
    on
        listed.vendor = bands.vendor and listed.direction = bands.direction and listed.prefix = bands.prefix
        and listed.origin_prefix = bands.origin_prefix and listed.effective_from = bands.effective_from

union all by name

select
    * exclude (waits_from, waits_until),
    -(hash(awaited_rate_key, waits_from) >> 1)::bigint as rate_key,
    waits_from as effective_from,
    waits_until as effective_to
from prior_rates

{{ config(materialized='view') }}

-- A code list has versions, dates and deletions as a deck does, so its rows take the same steps.
with lines as not materialized (
    select delivered.*
    from (
        select *, false as is_code from {{ source('raw', 'rate_deck') }} -- noqa: AM07
        union all by name
        select *, true as is_code from {{ source('raw', 'destination_codes') }}
    ) as delivered
    anti join {{ source('ledger', 'replaced_rows') }} as replaced
        on delivered.batch_id = replaced.batch_id and delivered.position = replaced.position
),

-- A deck's dates begin at midnight in its feed's time zone, or else in the vendor's.
moments as (
    select
        dates.*,
        dates.is_utc or batches.states_timezone or vendors.states_timezone as is_zone_stated,
        case when dates.is_utc then 'UTC' when batches.states_timezone then batches.timezone else vendors.timezone end
            as zone,
        coalesce({{ to_utc('dates.effective_from', 'zone') }}, timestamp '1900-01-01') as from_utc,
        coalesce({{ to_utc('dates.effective_to', 'zone') }}, timestamp '9999-12-31') as to_utc,
        feeds.* exclude (vendor, tests)
    from (select distinct vendor, batch_id, is_utc, effective_from, effective_to from lines) as dates
    inner join {{ ref('stg_billing_calendars') }} as vendors on dates.vendor = vendors.vendor
    inner join {{ ref('stg_tariff_batches') }} as batches on dates.batch_id = batches.batch_id
    inner join {{ ref('stg_deck_feeds') }} as feeds on batches.feed = feeds.feed
),

typed as (
    select
        {{ row_key('lines') }} as rate_key,
        lines.batch_id,
        lines.sheet as deck_sheet,
        lines.line as deck_line,
        lines.vendor,
        moments.feed,
        lines.is_code,
        moments.layer,
        moments.priority,
        moments.only_when,
        coalesce(lines.direction, 'outbound') as direction,
        lines.prefix,
        lines.destination,
        -- The origin and the band are empty where the row is for every caller, or for every hour.
        coalesce(lines.origin_prefix, if(lower(lines.origin) = 'invalid', 'invalid', '')) as origin_prefix,
        case
            when lines.origin_prefix is null and lower(lines.origin) not in ('invalid', '*', 'all', 'any', 'default')
                then lines.origin
        end as origin,
        coalesce(nullif(nullif({{ band_name('lines.time_band') }}, 'all'), 'any'), '') as time_band,
        coalesce(lines.from_second, 0) as from_s,
        moments.percent,
        {
            'international_units': {{ deck_units(
                'coalesce(rate, interstate_rate, indeterminate_rate, intrastate_rate)'
            ) }},
            'interstate_units': {{ deck_units(
                'coalesce(interstate_rate, rate, indeterminate_rate, intrastate_rate)'
            ) }},
            -- Where a deck gives no rate for a jurisdiction, use the highest that could apply.
            -- Then no claim is too high.
            'intrastate_units': {{ deck_units(
                'coalesce(intrastate_rate, rate, greatest(interstate_rate, indeterminate_rate))'
            ) }},
            'indeterminate_units': {{ deck_units(
                'coalesce(indeterminate_rate, greatest(rate, interstate_rate, intrastate_rate))'
            ) }},
            'first_rate_units': {{ deck_units('first_rate') }},
            'fee_units': {{ deck_units('connect_fee') }},
            'minimum_units': {{ deck_units('minimum_charge') }},
            'maximum_units': {{ deck_units('nullif(maximum_charge, 0)') }},
            'first_increment_s': coalesce(lines.first_increment, lines.next_increment),
            'next_increment_s': coalesce(lines.next_increment, lines.first_increment)
        } as price,
        coalesce(lines.is_deleted, false) as is_deleted,
        lines.effective_from is not null as is_dated,
        moments.is_zone_stated,
        lines.notified_on,
        moments.from_utc as effective_from,
        moments.to_utc as effective_to
    from lines
    inner join moments
        on
            lines.batch_id = moments.batch_id and lines.vendor = moments.vendor
            and lines.is_utc is not distinct from moments.is_utc
            and lines.effective_from is not distinct from moments.effective_from
            and lines.effective_to is not distinct from moments.effective_to
)

select
    *,
    -- A series is the files that can replace one another. A line is what one row prices, from version to version.
    hash(vendor, if(is_code, feed, null), layer, priority, only_when, direction) as series_key,
    hash(series_key, coalesce(prefix, {{ plain_name('destination') }})) as prefix_key,
    hash(
        prefix_key, origin_prefix, {{ plain_name('if(is_code, destination, origin)') }}, time_band, from_s
    ) as line_key
from typed

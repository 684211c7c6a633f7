{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor'}}) }}

{% set rates = ['international_units', 'interstate_units', 'intrastate_units', 'indeterminate_units'] %}

with timeline as materialized (
    select
        rate_key,
        vendor,
        series_key,
        layer,
        only_when,
        direction,
        prefix,
        origin_prefix,
        time_band,
        from_s,
        destination,
        is_in_first_deck,
        opening,
        closing,
        price,
        if(lag(closing.at) over line = opening.at, lag({ 'rate_key': rate_key, 'price': price }) over line, null)
            as previous,
        (lead(opening.at) over line is distinct from closing.at) and closing.at < '9999-01-01' as is_last
    from {{ ref('int_listed_rates') }}
    window line as (partition by line_key order by opening.at)
),

-- A row begins, or a row ends and none follows it. The prefixes of a vendor's first deck are no news.
events as not materialized (
    select
        * exclude (rate_key, opening, closing, price, previous, is_last),
        opening as event,
        previous as old,
        { 'rate_key': rate_key, 'price': price } as new
    from timeline
    where
        previous.price is distinct from price
        and (previous is not null or not is_in_first_deck or opening.notified_on <= opening.at)
    union all
    select
        * exclude (rate_key, opening, closing, price, previous, is_last),
        closing as event,
        { 'rate_key': rate_key, 'price': price } as old,
        null as new
    from timeline
    where is_last
),

-- Before a prefix was listed, or after it is deleted, its calls take the rate of a shorter prefix.
fallbacks as (
    select
        events.old.rate_key as old_key,
        events.new.rate_key as new_key,
        arg_max(
            { 'rate_key': wider.rate_key, 'price': wider.price },
            (length(wider.prefix), length(wider.origin_prefix), wider.time_band, wider.from_s)
        ) as rate
    from timeline as wider
    inner join (
        select *, left(prefix, unnest(range(1, length(prefix) + 1))) as leading_digits
        from events
        where old is null or new is null
    ) as events on wider.series_key = events.series_key and wider.prefix = events.leading_digits
    where
        wider.direction = events.direction and starts_with(events.origin_prefix, wider.origin_prefix)
        and wider.time_band in ('', events.time_band) and wider.from_s <= events.from_s
        and if(
            events.old is null,
            wider.opening.at < events.event.at and events.event.at <= wider.closing.at,
            wider.opening.at <= events.event.at and events.event.at < wider.closing.at
        )
    group by all
),

terms as (
    select
        terms.*,
        vendors.timezone,
        {{ to_utc('terms.starts_on', 'vendors.timezone') }} as starts_at,
        {{ to_utc('terms.ends_before', 'vendors.timezone') }} as ends_at
    from {{ ref('stg_terms') }} as terms
    inner join {{ ref('stg_billing_calendars') }} as vendors on terms.vendor = vendors.vendor
),

both_sides as (
    select
        events.* exclude (old, new),
        events.old is null as is_new,
        events.new is null as is_removed,
        coalesce(events.old, fallbacks.rate) as was,
        coalesce(events.new, fallbacks.rate) as becomes
    from events
    left join fallbacks
        on
            events.old.rate_key is not distinct from fallbacks.old_key
            and events.new.rate_key is not distinct from fallbacks.new_key
),

compared as (
    select
        events.*,
        terms.timezone,
        terms.notice_days,
        -- Where a row is silent, the vendor's term is its price.
        {% for side in ['was', 'becomes'] %}
            [
                {% for rate in rates %}{{ side }}.price.{{ rate }},
                {% endfor %}
                coalesce({{ side }}.price.first_rate_units, {{ side }}.price.international_units),
                coalesce({{ side }}.price.fee_units, terms.agreed_fee_units, 0),
                coalesce({{ side }}.price.minimum_units, terms.minimum_units, 0),
                coalesce({{ side }}.price.maximum_units, terms.maximum_units, 1e18::bigint),
                coalesce({{ side }}.price.first_increment_s, terms.first_increment_s),
                coalesce({{ side }}.price.next_increment_s, terms.next_increment_s)
            ] as {{ side }}_figures,
        {% endfor %}
        case
            when was is null then events.layer <> '' and becomes.price.international_units > 0
            when becomes is null then false
            else list_bool_or(list_transform(range(1, 11), lambda n: becomes_figures[n] > was_figures[n]))
        end as is_increase
    from both_sides as events
    inner join terms
        on events.vendor = terms.vendor and events.event.at >= terms.starts_at and events.event.at < terms.ends_at
    where not (events.is_in_first_deck and was is null)
),

judged as (
    select
        *,
        case
            when is_increase and event.notified_on + notice_days >= event.at::date - 1
                then {{ to_utc('(event.notified_on + notice_days)', 'timezone') }}
        end as notice_ends_at,
        -- Of the rates for the four jurisdictions, show the one that moved most.
        list_transform(range(1, 5), lambda n: (becomes_figures[n] - was_figures[n]) * if(is_increase, 1, -1)) as moves,
        coalesce(list_position(moves, nullif(list_max(moves), 0)), 1) as shown
    from compared
    where is_new or is_removed or was_figures <> becomes_figures
)

select
    {{ derived_key('was.rate_key, becomes.rate_key') }} as change_key,
    judged.vendor,
    date '1970-01-01' as day,
    layer,
    only_when,
    direction,
    prefix,
    origin_prefix,
    time_band,
    from_s,
    destination,
    event.at as effective_from,
    event.notified_on,
    batches.file as deck_file,
    case when is_increase then 'increase' when is_new then 'new' when is_removed then 'removed' else 'decrease' end
        as change,
    is_removed,
    was.rate_key as old_rate_key,
    becomes.rate_key as new_rate_key,
    was_figures[shown] as old_units,
    becomes_figures[shown] as new_units,
    if(was is null, null, was_figures[9] || '/' || was_figures[10]) as old_increments,
    if(becomes is null, null, becomes_figures[9] || '/' || becomes_figures[10]) as new_increments,
    coalesce(notice_ends_at > event.at, false) as is_short_notice,
    if(is_short_notice, notice_ends_at, null) as notice_ends_at,
    is_increase and notice_days is not null and event.notified_on is null as lacks_notice_date
from judged
inner join {{ ref('stg_tariff_batches') }} as batches on judged.event.batch_id = batches.batch_id
order by judged.vendor, effective_from

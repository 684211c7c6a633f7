{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor'}}) }}

-- All that a run says about a deck is counted here, once, so that no run has to read the deck again.
with names as (
    select distinct vendor, {{ plain_name('destination') }} as name from {{ ref('stg_rates') }}
    where is_code
),

delivered as (
    select
        rates.vendor,
        batches.file as deck_file,
        bool_or(rates.notified_on is not null) as has_notice_dates,
        count(distinct rates.destination) filter (where rates.prefix is null and destinations.name is null)
            as unlisted_destinations,
        min({ 'sheet': rates.deck_sheet, 'line': rates.deck_line, 'name': rates.destination })
        filter (where rates.prefix is null and destinations.name is null) as unlisted_destination,
        min({ 'sheet': rates.deck_sheet, 'line': rates.deck_line, 'name': rates.origin })
        filter (where rates.origin is not null and origins.name is null) as unlisted_origin
    from {{ ref('stg_rates') }} as rates
    inner join {{ ref('stg_tariff_batches') }} as batches on rates.batch_id = batches.batch_id
    left join names as destinations
        on
            rates.vendor = destinations.vendor
            and if(rates.prefix is null, {{ plain_name('rates.destination') }}, null) = destinations.name
    left join names as origins on rates.vendor = origins.vendor and {{ plain_name('rates.origin') }} = origins.name
    group by all
),

standing as (
    select
        vendor,
        deck_file,
        list(distinct time_band order by time_band) filter (where time_band <> '') as time_bands,
        count(distinct prefix) filter (where maybe_dropped_at is not null) as maybe_dropped_prefixes,
        min(prefix) filter (where maybe_dropped_at is not null) as maybe_dropped_prefix,
        min(prefix) filter (where is_date_unknown) as undated_prefix,
        bool_or(is_contradicted) as is_contradicted
    from {{ ref('int_rates') }}
    group by vendor, deck_file
),

changed as (
    select
        vendor,
        deck_file,
        min(effective_from) as first_change_at,
        max(effective_from) as last_change_at,
        list(distinct effective_from order by effective_from) as change_times,
        count(*) filter (where change = 'increase') as increases,
        count(*) filter (where change = 'decrease') as decreases,
        count(*) filter (where change = 'new') as new_rates,
        count(*) filter (where change = 'removed') as removed_rates,
        count(*) filter (where is_short_notice) as short_notices,
        count(*) filter (where lacks_notice_date) as increases_without_notice_date
    from {{ ref('int_rate_changes') }}
    group by vendor, deck_file
)

select
    delivered.*,
    date '1970-01-01' as day,
    standing.* exclude (vendor, deck_file),
    changed.* exclude (vendor, deck_file)
from delivered
left join standing on delivered.vendor = standing.vendor and delivered.deck_file = standing.deck_file
left join changed on delivered.vendor = changed.vendor and delivered.deck_file = changed.deck_file

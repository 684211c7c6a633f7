{{ config(meta={'scope': {'vendor': 'vendor'}}) }}

with rates as not materialized (
    select * from {{ ref('stg_rates') }}
    where not is_deleted
),

-- A row that deletes a code ends the rows before it. Undated, it could have done so at any time.
deletions as (
    select rates.rate_key, min(deleted.effective_from) as deleted_at, bool_and(deleted.is_dated) as is_dated
    from rates
    inner join {{ ref('stg_rates') }} as deleted
        on
            deleted.is_deleted and rates.vendor = deleted.vendor and rates.direction = deleted.direction
            and rates.prefix = deleted.prefix and deleted.origin_prefix in ('', rates.origin_prefix)
            and deleted.time_band in ('', rates.time_band)
    where
        (rates.effective_from, rates.batch_id) < (deleted.effective_from, deleted.batch_id)
        or not deleted.is_dated and rates.batch_id < deleted.batch_id
    group by rates.rate_key
),

decks as (
    select
        rates.vendor,
        rates.direction,
        rates.batch_id,
        any_value(batches.feed) as feed,
        any_value(batches.deck_update) as deck_update,
        any_value(batches.incomplete_reason) is null as is_whole,
        bool_or(rates.is_dated) as is_dated,
        max(rates.effective_from) as takes_over_at,
        -- Enough prefixes to tell whether another deck prices the same destinations.
        list_distinct(arg_min(rates.prefix, hash(rates.prefix), 100)) as some_prefixes
    from rates
    inner join {{ ref('stg_batches') }} as batches on rates.batch_id = batches.batch_id
    group by rates.vendor, rates.direction, rates.batch_id
),

repeats as (
    select
        sampled.vendor,
        sampled.direction,
        sampled.batch_id,
        rates.batch_id as later_batch_id,
        count(distinct sampled.prefix) as prefixes
    from rates
    inner join (select vendor, direction, batch_id, unnest(some_prefixes) as prefix from decks) as sampled
        on rates.vendor = sampled.vendor and rates.direction = sampled.direction and rates.prefix = sampled.prefix
    group by all
),

-- A file that repeats few of a deck's prefixes is an amendment, or prices other destinations.
-- One that repeats most of them could be an amendment or a whole new deck, unless the feed says.
successors as (
    select
        earlier.vendor,
        earlier.direction,
        earlier.batch_id,
        later.batch_id as later_batch_id,
        later.takes_over_at,
        later.is_dated,
        later.deck_update is not null as is_stated
    from decks as earlier
    inner join decks as later
        on
            earlier.vendor = later.vendor and earlier.direction = later.direction and later.is_whole
            and (earlier.takes_over_at, earlier.batch_id) < (later.takes_over_at, later.batch_id)
    left join repeats
        on
            earlier.vendor = repeats.vendor and earlier.direction = repeats.direction
            and earlier.batch_id = repeats.batch_id and later.batch_id = repeats.later_batch_id
    where
        later.deck_update is distinct from 'amend' and repeats.prefixes * 2 > len(earlier.some_prefixes)
        or later.deck_update = 'replace' and later.feed = earlier.feed and later.takes_over_at > earlier.takes_over_at
    qualify row_number() over (
        partition by earlier.vendor, earlier.direction, earlier.batch_id order by later.takes_over_at, later.batch_id
    ) = 1
),

first_listed as (
    select vendor, direction, batch_id, prefix, origin_prefix, time_band, min(effective_from) as effective_from
    from rates
    where batch_id in (select later_batch_id from successors)
    group by all
),

-- A whole new deck ends each earlier row: when its own row begins, or else when it takes over.
ended as (
    select
        rates.* exclude (effective_to),
        least(
            rates.effective_to,
            if(deletions.is_dated, deletions.deleted_at, null),
            if(
                successors.is_stated and successors.is_dated,
                coalesce(repeated.effective_from, successors.takes_over_at), null
            )
        ) as ends_at,
        if(not successors.is_stated and repeated.prefix is null, successors.takes_over_at, null) as maybe_dropped_at,
        deletions.is_dated is false
        or successors.is_stated and not successors.is_dated and repeated.prefix is null as ends_on_unknown_date
    from rates
    left join deletions on rates.rate_key = deletions.rate_key
    left join successors
        on
            rates.vendor = successors.vendor and rates.direction = successors.direction
            and rates.batch_id = successors.batch_id
    left join first_listed as repeated
        on
            successors.later_batch_id = repeated.batch_id and rates.vendor = repeated.vendor
            and rates.direction = repeated.direction and rates.prefix = repeated.prefix
            and rates.origin_prefix = repeated.origin_prefix and rates.time_band = repeated.time_band
),

-- Of two rows from the same moment, a later file corrects an earlier. Within a file, the higher rate never overclaims.
chosen as (
    select
        *,
        min(interstate_rate) over same_file <> max(interstate_rate) over same_file as is_contradicted,
        -- A file with no dates may have taken over at any time.
        ends_on_unknown_date is true
        or min(interstate_rate) over same_start <> max(interstate_rate) over same_start and not is_dated
        or coalesce(
            max(batch_id) filter (where not is_dated) over same_prefix > batch_id
            and max(interstate_rate) filter (where not is_dated) over same_prefix > interstate_rate,
            false
        ) as is_date_unknown
    from ended
    where ends_at > effective_from
    window
        same_prefix as (partition by vendor, direction, prefix, origin_prefix, time_band),
        same_start as (partition by vendor, direction, prefix, origin_prefix, time_band, effective_from),
        same_file as (partition by vendor, direction, prefix, origin_prefix, time_band, effective_from, batch_id)
    qualify row_number() over (same_start order by batch_id desc, interstate_rate desc, rate_key asc) = 1
)

select
    chosen.rate_key,
    chosen.vendor,
    chosen.direction,
    chosen.prefix,
    chosen.origin_prefix,
    chosen.time_band,
    chosen.destination,
    batches.file as deck_file,
    chosen.line as deck_line,
    chosen.notified_on,
    chosen.effective_from,
    chosen.ends_at as effective_to,
    chosen.maybe_dropped_at,
    chosen.is_contradicted,
    chosen.is_date_unknown,
    chosen.is_zone_stated,
    chosen.states_fee,
    {{ rate_units('chosen.international_rate') }} as international_units,
    {{ rate_units('chosen.interstate_rate') }} as interstate_units,
    {{ rate_units('chosen.intrastate_rate') }} as intrastate_units,
    {{ rate_units('chosen.indeterminate_rate') }} as indeterminate_units,
    {{ rate_units('chosen.first_rate') }} as first_rate_units,
    {{ rate_units('chosen.connect_fee') }} as fee_units,
    chosen.first_increment_s,
    chosen.next_increment_s
from chosen
inner join {{ ref('stg_batches') }} as batches on chosen.batch_id = batches.batch_id

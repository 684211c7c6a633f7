with rates as (
    select * from {{ ref('stg_rates') }}
),

decks as (
    select
        rates.vendor,
        rates.batch_id,
        any_value(batches.deck_update) as deck_update,
        max(rates.effective_from) as takes_over_at,
        count(distinct rates.prefix) as prefixes
    from rates
    inner join {{ ref('stg_batches') }} as batches on rates.batch_id = batches.batch_id
    group by rates.vendor, rates.batch_id
),

-- A short file is plainly an amendment. One that lists most prefixes could be either, unless the feed says.
successors as (
    select
        earlier.batch_id,
        later.batch_id as later_batch_id,
        later.takes_over_at,
        later.deck_update is not null as is_stated
    from decks as earlier
    inner join decks as later
        on
            earlier.vendor = later.vendor
            and (earlier.takes_over_at, earlier.batch_id) < (later.takes_over_at, later.batch_id)
    where later.deck_update = 'replace' or later.deck_update is null and later.prefixes * 2 > earlier.prefixes
    qualify row_number() over (partition by earlier.batch_id order by later.takes_over_at, later.batch_id) = 1
),

dropped as (
    select rates.rate_key, successors.takes_over_at, successors.is_stated
    from rates
    inner join successors on rates.batch_id = successors.batch_id
    anti join rates as later
        on
            successors.later_batch_id = later.batch_id
            and rates.prefix = later.prefix
            and rates.direction = later.direction
),

-- A prefix that its successor repeats is outranked by the repeat, and must not come back when that ends.
outlived as (
    select rates.rate_key, min(later.effective_from) as replaced_at
    from rates
    inner join successors on rates.batch_id = successors.batch_id and successors.is_stated
    inner join rates as later
        on
            successors.later_batch_id = later.batch_id
            and rates.prefix = later.prefix
            and rates.direction = later.direction
    group by rates.rate_key
),

-- Of two rows from the same moment, a later file corrects an earlier. Within a file, the dearer accuses nobody.
chosen as (
    select
        *,
        min(interstate_rate) over same_start <> max(interstate_rate) over same_start and not is_dated
        or min(interstate_rate) over same_file <> max(interstate_rate) over same_file as is_contradicted
    from rates
    window
        same_start as (partition by vendor, direction, prefix, effective_from),
        same_file as (partition by vendor, direction, prefix, effective_from, batch_id)
    qualify row_number() over (same_start order by batch_id desc, interstate_rate desc, rate_key asc) = 1
)

select
    chosen.rate_key,
    chosen.vendor,
    chosen.direction,
    chosen.prefix,
    chosen.destination,
    batches.file as deck_file,
    chosen.line as deck_line,
    chosen.effective_from,
    least(chosen.effective_to, outlived.replaced_at, if(dropped.is_stated, dropped.takes_over_at, null))
        as effective_to,
    if(not dropped.is_stated, dropped.takes_over_at, null) as maybe_dropped_at,
    chosen.is_contradicted,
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
left join dropped on chosen.rate_key = dropped.rate_key
left join outlived on chosen.rate_key = outlived.rate_key

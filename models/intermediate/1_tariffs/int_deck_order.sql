{% set sampled_prefixes = 500 %}
{% set least_share_of_new_rows = 0.1 %}

-- Which deck is newer follows from the decks and their names, never from the order in which they arrived.
with decks as (
    select
        rates.series_key,
        rates.batch_id,
        any_value(rates.feed) as feed,
        any_value(batches.deck_update) as deck_update,
        any_value(batches.incomplete_reason) is null as is_whole,
        any_value(batches.name_series) as name_series,
        any_value(batches.file_order) as file_order,
        bool_or(rates.is_dated) as is_dated,
        max(rates.notified_on) as notified_on,
        max(rates.effective_from) as latest_at,
        -- Enough prefixes to compare two decks: a fair sample, and those that changed last.
        list_distinct(min(rates.prefix_key, {{ sampled_prefixes }})) as fair_sample,
        arg_max(rates.prefix_key, (rates.effective_from, rates.prefix_key), {{ sampled_prefixes }}) as last_changed
    from {{ ref('stg_rates') }} as rates
    inner join {{ ref('stg_tariff_batches') }} as batches on rates.batch_id = batches.batch_id
    group by rates.series_key, rates.batch_id
),

sampled as (
    select series_key, batch_id, prefix_key, max(effective_from) as effective_from
    from {{ ref('stg_rates') }}
    where prefix_key in (select unnest(fair_sample || last_changed) from decks)
    group by all
),

compared as (
    select
        this.series_key,
        this.batch_id,
        other.batch_id as other_batch_id,
        count(*) as shared,
        count(fair.prefix_key) as repeated,
        count(*) filter (where this.effective_from > other.effective_from) as later_here,
        count(*) filter (where this.effective_from < other.effective_from) as later_there
    from sampled as this
    left join (select batch_id, unnest(fair_sample) as prefix_key from decks) as fair
        on this.batch_id = fair.batch_id and this.prefix_key = fair.prefix_key
    inner join sampled as other on this.prefix_key = other.prefix_key and this.batch_id <> other.batch_id
    group by all
),

-- Each witness says true if this deck is the newer, false if the other is, and null if it cannot tell.
witnesses as (
    select
        this.series_key,
        this.batch_id,
        other.batch_id as other_batch_id,
        nullif(this.notified_on, other.notified_on) > other.notified_on as by_notice,
        if(this.name_series = other.name_series and shared > 0, this.file_order > other.file_order, null) as by_name,
        nullif(later_here, later_there) > later_there as by_rows,
        nullif(this.latest_at, other.latest_at) > other.latest_at as by_latest_date,
        this.file_order > other.file_order as by_alphabet,
        -- A deck may announce a rate for a date beyond the next deck. Each then has rows that are later.
        least(later_here, later_there) > 0 as rows_disagree,
        greatest(later_here, later_there) = shared as all_rows_agree,
        this.is_dated and other.is_dated as are_dated,
        shared is not null as share_prefixes,
        -- A file that repeats few of a deck's prefixes is an amendment, or prices other destinations.
        -- One that repeats most of them could be an amendment or a whole new deck, unless the feed says.
        other.is_whole and (
            other.deck_update is distinct from 'amend' and repeated * 2 > len(this.fair_sample)
            or other.deck_update = 'replace' and other.feed = this.feed and other.latest_at <> this.latest_at
        ) as other_may_replace
    from decks as this
    inner join decks as other on this.series_key = other.series_key and this.batch_id <> other.batch_id
    left join compared
        on
            this.series_key = compared.series_key and this.batch_id = compared.batch_id
            and other.batch_id = compared.other_batch_id
),

pairs as (
    select
        *,
        coalesce(
            by_notice, if(are_dated and not rows_disagree, by_rows, null), by_name, by_rows, by_latest_date, by_alphabet
        ) as is_newer,
        share_prefixes and by_notice is null and case
            when by_rows is null then by_name is null and (rows_disagree or by_latest_date is null)
            else by_name <> by_rows and not rows_disagree and not all_rows_agree
        end as is_unknown
    from witnesses
),

ranked as (
    select
        decks.* exclude (fair_sample, last_changed),
        coalesce(bool_or(pairs.is_unknown), false) as is_order_unknown,
        row_number() over (
            partition by decks.series_key order by count(if(pairs.is_newer, 1, null)), decks.file_order
        ) as deck_number
    from decks
    left join pairs on decks.series_key = pairs.series_key and decks.batch_id = pairs.batch_id
    group by
        decks.series_key, decks.batch_id, decks.feed, decks.deck_update, decks.is_whole, decks.name_series,
        decks.file_order, decks.is_dated, decks.notified_on, decks.latest_at
),

successors as (
    select pairs.series_key, pairs.batch_id, arg_min(later, later.deck_number) as successor
    from pairs
    inner join ranked as earlier on pairs.series_key = earlier.series_key and pairs.batch_id = earlier.batch_id
    inner join ranked as later on pairs.series_key = later.series_key and pairs.other_batch_id = later.batch_id
    where pairs.other_may_replace and later.deck_number > earlier.deck_number
    group by all
),

new_dates as (
    select dates.*
    from
        (
            select series_key, batch_id, effective_from, count(*) as rates from {{ ref('stg_rates') }}
            group by all
        ) as dates
    inner join ranked on dates.series_key = ranked.series_key and dates.batch_id = ranked.batch_id
    qualify ranked.deck_number = min(ranked.deck_number) over (partition by dates.series_key, dates.effective_from)
),

-- A deck takes over on the last of the dates that it brings. A date for only a few of its changes does not count.
takeovers as (
    select series_key, batch_id, min(effective_from) as first_at, max(effective_from) as last_at
    from (
        select * from new_dates
        qualify rates >= {{ least_share_of_new_rows }} * max(rates) over (partition by series_key, batch_id)
    ) as main_dates
    group by all
),

dated as (
    select
        ranked.*,
        successors.successor.batch_id as successor_batch_id,
        coalesce(
            if(takeovers.last_at > successors.successor.latest_at, takeovers.first_at, takeovers.last_at),
            greatest(ranked.latest_at, ranked.notified_on)
        ) as takes_over_at
    from ranked
    left join successors on ranked.series_key = successors.series_key and ranked.batch_id = successors.batch_id
    left join takeovers on ranked.series_key = takeovers.series_key and ranked.batch_id = takeovers.batch_id
)

select
    dated.series_key,
    dated.batch_id,
    dated.deck_number::integer as deck_number,
    dated.is_order_unknown,
    dated.successor_batch_id,
    successor.takes_over_at as replaced_at,
    successor.notified_on as replacement_notified_on,
    successor.deck_update is not null as is_replacement_stated,
    successor.is_dated as is_replacement_dated
from dated
left join
    dated as successor
    on dated.series_key = successor.series_key and dated.successor_batch_id = successor.batch_id

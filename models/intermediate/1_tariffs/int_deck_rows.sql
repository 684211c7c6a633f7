with rates as not materialized (
    select rates.*, decks.* exclude (series_key, batch_id)
    from {{ ref('stg_rates') }} as rates
    inner join {{ ref('int_deck_order') }} as decks
        on rates.series_key = decks.series_key and rates.batch_id = decks.batch_id
),

deleted as (
    select * from rates
    where is_deleted
),

-- A row that deletes a code ends the rows before it. Undated, it could have done so at any time.
deletions as (
    select
        rates.rate_key,
        min({{ moment('deleted.effective_from', 'deleted.batch_id', 'deleted.notified_on') }})
        filter (where deleted.is_dated) as closing,
        not bool_and(deleted.is_dated) as has_no_date
    from rates
    inner join deleted on rates.prefix_key = deleted.prefix_key
    where
        not rates.is_deleted and deleted.origin_prefix in ('', rates.origin_prefix)
        and deleted.time_band in ('', rates.time_band) and deleted.from_s in (0, rates.from_s)
        and (deleted.origin is null or deleted.line_key = rates.line_key)
        and (not rates.is_code or deleted.destination is null or deleted.line_key = rates.line_key)
        and if(
            deleted.is_dated,
            (rates.effective_from, rates.deck_number) < (deleted.effective_from, deleted.deck_number),
            rates.batch_id <> deleted.batch_id
        )
    group by rates.rate_key
),

first_listed as (
    select batch_id, line_key, min(effective_from) as effective_from, min(notified_on) as notified_on
    from rates
    where batch_id in (select successor_batch_id from {{ ref('int_deck_order') }})
    group by all
),

-- A whole new deck ends each earlier row when its own row begins, or else when the deck takes over.
-- If its own row is the older of the two, the new deck withdraws the earlier row, which may not have begun yet.
replaced as (
    select
        rates.*,
        repeated.effective_from >= rates.effective_from as is_repeated,
        case
            when is_repeated then repeated.effective_from
            when not is_repeated then coalesce(rates.replacement_notified_on, rates.replaced_at)
            else rates.replaced_at
        end as replacement_at
    from rates
    left join first_listed as repeated
        on rates.successor_batch_id = repeated.batch_id and rates.line_key = repeated.line_key
    where not rates.is_deleted
),

ended as (
    select
        replaced.*,
        least(
            {{ moment('effective_to', 'batch_id', 'null') }},
            deletions.closing,
            case
                when is_replacement_stated and is_replacement_dated
                    then {{ moment('replacement_at', 'successor_batch_id', 'replacement_notified_on') }}
            end
        ) as closing,
        if(not is_replacement_stated and is_repeated is not true, replacement_at, null) as maybe_dropped_at,
        deletions.has_no_date or is_replacement_stated and not is_replacement_dated and is_repeated is null
            as ends_on_unknown_date
    from replaced
    left join deletions on replaced.rate_key = deletions.rate_key
),

-- Whole decks repeat their unchanged rows. Such a row dates from the first deck, and lasts as long as the last one.
versions as (
    select
        line_key,
        effective_from,
        hash(price) as price_key,
        any_value(price.interstate_units) as units,
        any_value(if(is_code, prefix_key, line_key)) as timeline_key,
        any_value(is_dated) as is_dated,
        arg_min(rate_key, (deck_number::bigint << 32) + rate_key % (1::bigint << 32)) as rate_key,
        min(notified_on) as notified_on,
        min(deck_number) = 1 as is_in_first_deck,
        max(deck_number) as deck_number,
        bool_or(is_order_unknown) as is_order_unknown,
        {{ moment(
            'arg_max(closing.at, recency)', 'arg_max(closing.batch_id, recency)', 'arg_max_null(closing.notified_on, recency)'
        ) }} as own_closing,
        arg_max_null(maybe_dropped_at, recency) as maybe_dropped_at,
        arg_max_null(ends_on_unknown_date, recency) as ends_on_unknown_date
    -- Aggregates of plain numbers can spill to disk, which twenty large decks may need.
    from (select *, (deck_number::bigint << 40) + epoch_ms(closing.at) // 1000 as recency from ended) as ended
    group by line_key, effective_from, price_key
),

-- Of two rows from the same moment, a newer deck corrects an older. Within a deck, the higher rate never overclaims.
chosen as (
    select
        *,
        min(units) over same_deck <> max(units) over same_deck as is_contradicted,
        ends_on_unknown_date is true
        or is_order_unknown and min(unordered_key) over same_line <> max(unordered_key) over same_line
        -- A deck with no dates may have taken over at any time.
        or not is_dated and min(units) over same_start <> max(units) over same_start and not is_contradicted
        or coalesce(is_dated and max(if(is_dated, null, units)) over same_line > units, false) as is_date_unknown
    from (select *, if(is_order_unknown, price_key, null) as unordered_key from versions) as versions
    window
        same_line as (partition by line_key),
        same_start as (partition by line_key, effective_from),
        same_deck as (partition by line_key, effective_from, deck_number)
    qualify row_number() over (
        same_start order by own_closing.at > effective_from desc, deck_number desc, units desc, rate_key asc
    ) = 1
),

-- A later row with no end of its own ends the rows before it. A code belongs to the destination last given for it.
cut as (
    select
        *,
        least(
            own_closing,
            min(
                if(own_closing.at < '9999-01-01', null, {{ moment('effective_from', 'rate_key >> 32', 'notified_on') }})
            )
                over (
                    partition by timeline_key order by effective_from
                    range between interval 1 second following and unbounded following
                )
        ) as closing
    from chosen
)

select
    rate_key,
    deck_number,
    is_in_first_deck,
    {{ moment('effective_from', 'rate_key >> 32', 'notified_on') }} as opening,
    closing,
    if(maybe_dropped_at < closing.at, maybe_dropped_at, null) as maybe_dropped_at,
    is_contradicted,
    is_date_unknown
from cut
where closing.at > effective_from

-- What fct_attention says about decks. None of it stops a run.
with decks as (
    select * from {{ ref('int_decks') }}
),

last_calls as (
    select vendor, max(day) as day from {{ ref('int_daily_totals') }}
    group by vendor
),

costs as (
    select vendor, deck_file, sum(monthly_cost_change) as amount
    from {{ ref('int_rate_change_costs') }}
    group by all
),

-- A deck is news while it is the vendor's latest, or while calls have not yet reached its changes.
reviews as (
    select
        'rate_changes' as topic,
        decks.vendor,
        concat_ws(
            ' ',
            decks.deck_file || ' changes rates from '
            || {{ to_wall_time('decks.first_change_at', 'vendors.timezone') }}::date || ': ' || concat_ws(
                ', ',
                {{ counted('nullif(increases, 0)', 'increase') }}, {{ counted('nullif(decreases, 0)', 'decrease') }},
                {{ counted('nullif(new_rates, 0)', 'new code') }},
                {{ counted('nullif(removed_rates, 0)', 'removed code') }}
            ) || '.',
            {{ counted('nullif(short_notices, 0)', 'increase') }}
            || ' came with less notice than the contract requires.',
            format(
                'With our recent calls, a month will cost {:,.2f} {} {}.',
                abs(costs.amount), vendors.currency, if(costs.amount < 0, 'less', 'more')
            )
        ) as problem,
        costs.amount,
        vendors.currency,
        'See fct_rate_changes.'
        || if(short_notices > 0, ' The old prices apply until the notice period ends. Tell the vendor.', '') as advice
    from decks
    inner join {{ ref('stg_billing_calendars') }} as vendors on decks.vendor = vendors.vendor
    left join last_calls on decks.vendor = last_calls.vendor
    left join costs on decks.vendor = costs.vendor and decks.deck_file = costs.deck_file
    where decks.first_change_at is not null
    qualify
        decks.last_change_at > last_calls.day
        or decks.first_change_at = max(decks.first_change_at) over (partition by decks.vendor)
        and decks.last_change_at >= coalesce(last_calls.day - 31, decks.last_change_at)
),

terms as (
    select
        vendor,
        bool_or(notice_days > 0) as needs_notice,
        flatten(list(stated_bands)) as stated_bands,
        list_distinct(list(holiday_band)) as holiday_bands
    from {{ ref('stg_terms') }}
    group by vendor
),

-- One example of each problem in a vendor's decks.
vendors as (
    select
        terms.*,
        bool_or(has_notice_dates) as has_notice_dates,
        nullif(sum(increases_without_notice_date), 0) as undated_increases,
        max(deck_file) filter (where increases_without_notice_date > 0) as undated_file,
        nullif(max(maybe_dropped_prefixes), 0) as dropped_prefixes,
        min(maybe_dropped_prefix) as dropped_prefix,
        min(undated_prefix || ' in ' || deck_file) as unordered_rate,
        flatten(list(time_bands)) as deck_bands,
        arg_max(
            unlisted_destination.name || ', on '
            || {{ deck_place('deck_file', 'unlisted_destination.sheet', 'unlisted_destination.line') }}
            || '. The rates of ' || {{ counted('unlisted_destinations', 'destination') }},
            deck_file
        ) as unlisted_destinations,
        arg_max(
            unlisted_origin.name || ', on '
            || {{ deck_place('deck_file', 'unlisted_origin.sheet', 'unlisted_origin.line') }},
            deck_file
        ) as unlisted_origin
    from terms
    left join decks on terms.vendor = decks.vendor
    group by all
),

-- Each is a topic, the problem, which is null where there is none, and the advice.
notices as (
    select
        vendor,
        unnest([ -- noqa: AL03
            (
                'notice_days',
                case
                    when needs_notice is not true then null
                    when undated_increases > 0
                        then {{ counted('undated_increases', 'increase') }} || ', such as those in ' || undated_file
                    when not has_notice_dates then 'its decks'
                end || ' came with no date of notice, so notice_days was not checked.',
                'Set columns.notified_on on the deck''s feed. It can be a column, a label above the table '
                || 'or part of the file name.'
            ),
            (
                'deck_update',
                'a newer deck leaves out or withdraws ' || {{ counted('dropped_prefixes', 'rate') }}
                || ', such as that for ' || dropped_prefix
                || '. Is it a whole new deck or an amendment? It is read as an amendment.',
                'Set deck_update to replace or amend on the deck''s feed.'
            ),
            (
                'deck_order',
                'the decks do not show when each of them applies. For example, the rate for ' || unordered_rate
                || ' may have been replaced. Which deck is newer?',
                'Set columns.effective_from or columns.notified_on on the deck''s feed, '
                || 'or withdraw a deck that does not apply.'
            ),
            (
                'time_bands',
                'nobody stated the hours of the deck''s time band '
                || list_min(list_filter(deck_bands, lambda band: band not in stated_bands))
                || ', so the highest rate applies at any hour.',
                'State time_bands in reconciler.yml.'
            ),
            (
                'holidays',
                'no deck has a rate for the holidays'' time band, '
                || list_min(list_filter(holiday_bands, lambda band: band not in deck_bands)) || '.',
                'Correct holidays.band in reconciler.yml.'
            ),
            (
                'destination_codes',
                'no code list has the destination ' || unlisted_destinations || ' in this deck price no calls.',
                'Add the vendor''s code list to its feed of kind destination_codes.'
            ),
            (
                'origin_codes',
                'no code list has the origin ' || unlisted_origin
                || ', so that rate is taken to be for all other callers.',
                'If that is wrong, list the origin''s prefixes in a feed of kind destination_codes.'
            )
        ]::struct(topic varchar, problem varchar, advice varchar)[], recursive := true)
    from vendors

    union all by name

    select * from reviews
)

select
    if(topic = 'destination_codes', 2, 3) as urgency,
    topic,
    vendor as subject,
    vendor || ': ' || problem as problem,
    advice,
    amount,
    currency
from notices
where problem is not null

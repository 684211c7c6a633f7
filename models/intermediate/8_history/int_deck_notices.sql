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
        decks.deck_file
        || ' changes rates from '
        || {{ to_wall_time('decks.first_change_at', 'vendors.timezone') }}::date
        || ': ' || concat_ws(
            ', ',
            {{ counted('nullif(increases, 0)', 'increase') }}, {{ counted('nullif(decreases, 0)', 'decrease') }},
            {{ counted('nullif(new_rates, 0)', 'new code') }}, {{ counted('nullif(removed_rates, 0)', 'removed code') }}
        ) || '.'
        || coalesce(
            ' The notice period is broken by ' || {{ counted('nullif(short_notices, 0)', 'increase') }} || '.', ''
        )
        || coalesce(
            ' On our recent traffic, a month will cost '
            || format('{:,.2f}', abs(costs.amount))
            || ' '
            || vendors.currency
            || if(costs.amount < 0, ' less.', ' more.'),
            ''
        ) as problem,
        costs.amount,
        vendors.currency,
        'See fct_rate_changes.'
        || if(short_notices > 0, ' The old prices apply until the notice has run, so tell the vendor.', '') as advice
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

unchecked_notice as (
    select
        'notice_days' as topic,
        vendor,
        'notice_days is stated, but ' || coalesce(
            'the notice was not checked for '
            || {{ counted('nullif(sum(increases_without_notice_date), 0)', 'increase') }}
            || ' with no date of notice, such as those in ' || max(deck_file),
            'notice was not checked, since no deck has a date of notice'
        ) || '.' as problem,
        'Set columns.notified_on on the deck''s feed. It can be a column, a label above the table '
        || 'or part of the file name.'
            as advice
    from decks -- noqa: AL04
    semi join {{ ref('stg_terms') }} as terms on decks.vendor = terms.vendor and terms.notice_days > 0
    where
        increases_without_notice_date > 0 or vendor not in (
            select vendor from decks -- noqa: AL04
            where has_notice_dates
        )
    group by vendor
),

unclear_updates as (
    select
        'deck_update' as topic,
        vendor,
        'a newer deck leaves out or withdraws '
        || {{ counted('max(maybe_dropped_prefixes)', 'rate') }}
        || ', such as that for '
        || min(maybe_dropped_prefix)
        || '. Is it a whole new deck or an amendment? It is read as an amendment.' as problem,
        'Set deck_update to replace or amend on the deck''s feed.' as advice
    from decks
    where maybe_dropped_prefixes > 0
    group by vendor
),

unclear_order as (
    select
        'deck_order' as topic,
        vendor,
        'the decks do not show when each of them applies. For example, the rate for ' || min(undated_prefix) || ' in '
        || arg_min(deck_file, (undated_prefix, deck_file))
        || ' may have been replaced. Which deck is newer?' as problem,
        'Set columns.effective_from or columns.notified_on on the deck''s feed, or withdraw a deck that does not apply.'
            as advice
    from decks
    where undated_prefix is not null
    group by vendor
),

unstated_bands as (
    select
        'time_bands' as topic,
        bands.vendor,
        'nobody stated the hours of the deck''s time band ' || min(bands.time_band)
        || ', so the highest rate applies at any hour.' as problem,
        'State time_bands in reconciler.yml.' as advice
    from (select vendor, unnest(time_bands) as time_band from decks) as bands
    anti join {{ ref('stg_terms') }} as terms
        on bands.vendor = terms.vendor and list_contains(terms.stated_bands, bands.time_band)
    group by bands.vendor
),

unused_holidays as (
    select distinct
        'holidays' as topic,
        terms.vendor,
        'no deck has a rate for the holidays'' time band, ' || terms.holiday_band || '.' as problem,
        'Correct holidays.band in reconciler.yml.' as advice
    from {{ ref('stg_terms') }} as terms
    anti join decks on terms.vendor = decks.vendor and list_contains(decks.time_bands, terms.holiday_band)
    where terms.holiday_band is not null
),

unlisted_destinations as (
    select
        2 as urgency,
        'destination_codes' as topic,
        vendor,
        'no code list has the destination ' || unlisted_destination.name || ', on '
        || {{ deck_place('deck_file', 'unlisted_destination.sheet', 'unlisted_destination.line') }} || '. The rates of '
        || {{ counted('unlisted_destinations', 'destination') }} || ' in this deck price no calls.' as problem,
        'Add the vendor''s code list to its feed of kind destination_codes.' as advice
    from decks
    where unlisted_destinations > 0
    qualify row_number() over (partition by vendor order by deck_file desc) = 1
),

unlisted_origins as (
    select
        'origin_codes' as topic,
        vendor,
        'no code list has the origin ' || unlisted_origin.name || ', on '
        || {{ deck_place('deck_file', 'unlisted_origin.sheet', 'unlisted_origin.line') }}
        || ', so that rate is taken to be for all other callers.' as problem,
        'If that is wrong, list the origin''s prefixes in a feed of kind destination_codes.' as advice
    from decks
    where unlisted_origin is not null
    qualify row_number() over (partition by vendor order by deck_file desc) = 1
),

notices as (
    select * from reviews
    union all by name
    select * from unchecked_notice
    union all by name
    select * from unclear_updates
    union all by name
    select * from unclear_order
    union all by name
    select * from unstated_bands
    union all by name
    select * from unused_holidays
    union all by name
    select * from unlisted_destinations
    union all by name
    select * from unlisted_origins
)

select
    coalesce(urgency, 3) as urgency,
    false as needs_a_person,
    topic,
    vendor as subject,
    vendor || ': ' || problem as problem,
    advice,
    amount,
    currency
from notices

{% set matched_share = 0.8 %}  {# Fewer matched CDRs than this share point to a mistake in the settings, #}
{% set matched_share_of_few = 0.5 %}  {# or than this share, #}
{% set few_cdrs = 20 %}  {# where the vendor has fewer CDRs than this. #}

-- Every step gives rows of one shape. `urgency` orders those that have no amount.
with files as (
    select
        if(batches.status = 'failed', 1, 2) as urgency,
        true as needs_a_person,
        batches.file as subject,
        'reconciler withdraw DIR ' || batches.batch_id || ' --reason WHY' as withdrawal,
        unnest(case -- noqa: AL03
            when batches.is_incomplete
                then (
                    'incomplete_file', batches.file || ' is incomplete: ' || batches.incomplete_reason,
                    'The rows that arrived are loaded. '
                    || 'Ask for the whole file, and put it in the inbox under the same name.'
                )
            when waiting.cycle is not null
                then (
                    'waiting_file', batches.file || ' is kept but not counted: ' || batches.reason,
                    'To count it: reconciler restore DIR ' || waiting.cycle || '. To drop it: ' || withdrawal
                )
            else (
                'failed_file',
                batches.file || ' could not be read: '
                || coalesce(replace(batches.reason, batches.file || ': ', ''), 'no reason was recorded'),
                'Fix the file or its feed, and run again. To drop the file: ' || withdrawal
            )
        end::struct(topic varchar, problem varchar, advice varchar))
    from {{ ref('fct_load_batches') }} as batches
    left join {{ source('ledger', 'waiting_batches') }} as waiting on batches.batch_id = waiting.batch_id
    where batches.status = 'failed' or batches.is_incomplete

    union all by name

    select 2 as urgency, true as needs_a_person, 'unordered_files' as topic, file as subject, problem, advice
    from {{ ref('int_unordered_files') }}
),

outdated_archives as (
    select
        2 as urgency,
        'outdated_archive' as topic,
        cycle as subject,
        'The archived cycle ' || cycle || ' keeps its old results, '
        || 'though its decks, terms, rules or feeds have changed.' as problem,
        'To apply the change: reconciler restore DIR ' || cycle as advice
    from {{ source('build', 'archived_cycles') }}
    where has_other_inputs
),

rejected_rows as (
    select
        2 as urgency,
        true as needs_a_person,
        'rejected_rows' as topic,
        file as subject,
        file || ': ' || {{ counted('count(*)', 'row') }} || ' rejected. Line ' || min(line) || ': '
        || arg_min(reason, row_key) as problem,
        'See fct_rejected_records. Put a corrected file in the inbox under the same name.' as advice
    from {{ ref('fct_rejected_records') }}
    where not is_harmless
    group by file
),

collection as (
    select
        if(needs_a_person, 1, 4) as urgency,
        needs_a_person,
        'collection' as topic,
        coalesce(file, feed) as subject,
        coalesce(subject || ': ', '') || problem as problem,
        'Check the feeds in reconciler.yml. A later run tries again.' as advice
    from {{ source('ledger', 'collection_problems') }}
),

-- A question about one of our logs can hold claims of several vendors, and is asked once.
held as (
    select
        doubts.doubt_id,
        doubts.currency,
        sum(doubts.amount) as amount,
        sum(doubts.amount * coalesce(currencies.rate, 1)::double) as company_amount,
        sum(doubts.claims) as claims,
        list(doubts.vendor) as vendors,
        arg_max(doubts, (doubts.amount, doubts.vendor)) as largest
    from {{ ref('fct_doubts') }} as doubts
    left join {{ ref('dim_currencies') }} as currencies on doubts.currency = currencies.currency
    where doubts.step is not null
    group by doubts.doubt_id, doubts.currency
),

questions as (
    select
        doubt_id,
        arg_max(largest, (company_amount, currency)) as largest,
        arg_max(amount, (company_amount, currency)) as amount,
        round(sum(company_amount), 8) as company_amount,
        sum(amount) < 0.01 as is_under_a_cent,
        array_to_string(list_sort(list_distinct(flatten(list(vendors)))), ', ') || ': '
        || {{ counted('sum(claims)', 'claim') }} || ' held, '
        || string_agg(round(amount, 2) || ' ' || currency, ' and ' order by amount desc, currency asc) as opening
    from held
    group by doubt_id
),

asked as (
    select
        largest.hold_reason as topic,
        largest.vendor as subject,
        questions.opening || '. ' || largest.seen || '.' || if(types.asks_for_proof, '', ' ' || largest.innocent_reason)
        -- A log can have several gaps, and only the largest claim is sure to be in the gap that is named.
        || coalesce(
            ' For example: ' || if(types.is_about_a_log, split_part(largest.examples, '; ', 1), largest.examples)
            || '.', ''
        ) as problem,
        largest.step || if(
            types.offers_release,
            ' To claim this money now: reconciler release DIR --doubt ' || questions.doubt_id
            || ' --reason WHY. If the vendor is right, use dismiss in place of release.', ''
        ) as advice,
        questions.amount,
        questions.company_amount,
        largest.currency
    from questions
    inner join {{ ref('doubt_types') }} as types on questions.largest.doubt_type = types.doubt_type
    where not questions.is_under_a_cent
),

too_small_to_ask as (
    select
        5 as urgency,
        'small_amounts' as topic,
        largest.vendor as subject,
        largest.vendor || ': some differences of less than a cent are held.' as problem,
        'You need not do anything. fct_doubts lists them.' as advice
    from questions
    group by largest.vendor
    having bool_and(is_under_a_cent)
),

gaps as (
    select
        'feed_gap' as topic,
        feed as subject,
        feed || ' has ' || {{ counted('count(*)', 'gap') }} || '. The first is from '
        || strftime(min(gap_from), '%Y-%m-%d %H:%M') || ' to '
        || strftime(arg_min(gap_until, (gap_from, reason)), '%Y-%m-%d %H:%M') || ' UTC: '
        || arg_min(reason, (gap_from, reason)) || '.' as problem,
        'Deliver the files that are missing. See fct_feed_gaps.' as advice
    from {{ ref('fct_feed_gaps') }}
    where
        not is_edge and gap_from is not null and gap_until is not null
        and {{ doubt_id('null', "'log_gap'", 'feed') }} not in (
            select doubt_id from questions
            where not is_under_a_cent
        )
    group by feed
),

-- A deck that is far too high hides every overcharge on price, so no claim asks about it.
high_decks as (
    select
        'deck_in_doubt' as topic,
        vendor as subject,
        format(
            '{}: {:,} of {:,} calls are billed below our deck, so we could miss a wrong rate.',
            vendor, sum(prices_lower)::bigint, sum(prices)::bigint
        ) as problem,
        'Load the deck in force, or state the discount. If the deck is in cents, set money_scale on its feed.' as advice
    from {{ ref('int_group_days') }}
    where kind = 'all'
    group by vendor
    having
        sum(prices_lower) >= greatest({{ var('control_least_calls') }}, {{ var('pattern_named_share') }} * sum(prices))
),

vendors as (
    select
        vendor,
        sum(vendor_records) as vendor_records,
        sum(answered_calls) as answered_calls,
        sum(pairs) as pairs,
        sum(unrated_records) as unrated_records,
        sum(records_without_increments) as records_without_increments
    from {{ ref('int_daily_totals') }}
    group by vendor
),

set_up as (
    select
        vendor as subject,
        if(vendor is null, 4, 3) as urgency,
        unnest([ -- noqa: AL03
            (
                'no_rate', 'Add the deck that covers those numbers and dates.',
                vendor || ': the decks have no rate for ' || {{ counted('nullif(unrated_records, 0)', 'billed call') }}
                || ', so the price is not checked.'
            ),
            (
                'no_increments', 'State increments in reconciler.yml, such as 6/6.',
                if(records_without_increments > 0, vendor, null)
                || ': no increments are stated, so its calls are priced by the second.'
            ),
            (
                'few_matches',
                'Check that our logs cover the same days, and the feeds'' timezone, country and strip_prefixes.',
                if(
                    pairs < vendor_records
                    * if(vendor_records >= {{ few_cdrs }}, {{ matched_share }}, {{ matched_share_of_few }}),
                    vendor || ': only ' || pairs || ' of ' || vendor_records || ' CDRs match a call in our logs.', null
                )
            ),
            (
                'no_vendor',
                'That is normal for internal calls. For other calls, list the trunk under its vendor''s trunks.',
                {{ counted('if(vendor is null, nullif(answered_calls, 0), null)', 'answered call') }}
                || ' did not use the trunk of any known vendor.'
            )
        ]::struct(topic varchar, advice varchar, problem varchar)[], recursive := true)
    from vendors
),

filled_columns as (
    select batches.feed, list_distinct(flatten(list(distinct hours.filled_columns))) as column_names
    from {{ ref('int_hourly_rows') }} as hours
    inner join {{ ref('stg_batches') }} as batches on hours.batch_id = batches.batch_id
    where hours.filled_columns is not null
    group by batches.feed
),

-- An older file may lack one of the extra_columns, so a misspelt name shows only in all of the feed's files together.
empty_columns as (
    select
        2 as urgency,
        'empty_column' as topic,
        stated.feed as subject,
        stated.feed || ': no loaded file has a value in the column ' || stated.place::varchar
        || ', so extra_columns.' || stated.column_name || ' is always empty.' as problem,
        'Check the column''s name under the feed''s extra_columns in reconciler.yml.' as advice
    from (
        select
            feed,
            unnest(json_keys(settings, '$.extra_columns')) as column_name,
            unnest(json_extract(settings, '$.extra_columns.*')) as place
        from {{ source('settings', 'feeds') }}
    ) as stated
    inner join filled_columns on stated.feed = filled_columns.feed
    where not list_contains(filled_columns.column_names, stated.column_name)
),

unconverted as (
    select
        'no_exchange_rate' as topic,
        vendor as subject,
        vendor || ': ' || {{ counted('count(*)', 'invoice') }} || ' cannot be checked in full, such as '
        || min(invoice_id) || '. The contract gives no rate for ' || arg_min(unconverted_currencies, invoice_id) || '.'
            as problem,
        'State exchange_rates in reconciler.yml, or ask for an invoice in the contract''s currency.' as advice
    from {{ ref('int_invoices') }}
    where unconverted_currencies is not null
    group by vendor
),

unchecked as (
    select
        4 as urgency,
        'unchecked' as topic,
        vendor as subject,
        sum(if(unchecked_amount > 0, unchecked_amount, lines.amount)) as amount,
        vendor || ': ' || {{ counted('count(*)', 'invoice line') }} || ' not checked'
        || if(bool_and(check_status = 'unchecked'), '', ' in full') || ', for '
        || round(sum(if(unchecked_amount > 0, unchecked_amount, lines.amount)), 2) || ' ' || currency
        || '. The largest is "'
        || arg_max(coalesce(description, line_type) || '" on ' || invoice_id, (lines.amount, invoice_id, description))
        || '.' as problem,
        advice || ' See fct_invoice_lines.' as advice,
        currency
    from {{ ref('fct_invoice_lines') }} as lines
    where lines.advice is not null
    group by vendor, currency, lines.advice
),

fraud as (
    select
        'fraud' as topic,
        signals.signal as subject,
        if(count(distinct signals.currency) = 1, sum(exposed_amount), null) as amount,
        if(count(distinct signals.currency) = 1, min(signals.currency), null) as currency,
        round(sum(exposed_amount * coalesce(currencies.rate, 1)::double), 8) as company_amount,
        'Possible fraud (' || thresholds.name || ', ' || {{ counted('count(*)', 'signal') }}
        || coalesce(', ' || round(nullif(amount, 0), 2) || ' ' || min(signals.currency), '')
        || '). On ' || max(window_start)::date || ', ' || arg_max(
            replace(subject_type, '_', ' ') || ' ' || signals.subject || ': ' || explanation, (window_start, signal_id)
        ) as problem,
        arg_max(signals.advice, (window_start, signal_id)) || ' See fct_fraud_signals.' as advice
    from {{ ref('fct_fraud_signals') }} as signals
    inner join {{ ref('stg_fraud_thresholds') }} as thresholds on signals.signal = thresholds.signal
    left join {{ ref('dim_currencies') }} as currencies on signals.currency = currencies.currency
    group by signals.signal, thresholds.name
),

items as (
    {% for items in [
        'files', 'outdated_archives', 'rejected_rows', 'collection', 'asked', 'too_small_to_ask', 'gaps', 'high_decks',
        'set_up', 'empty_columns', 'unconverted', 'unchecked', 'fraud'
    ] -%}
        select * from {{ items }}
        union all by name
    {% endfor -%}
    select * from {{ ref('int_deck_notices') }}
)

-- A file that needs a person comes first, since nobody knows how much money is in it. Then the most money.
select
    row_number() over (
        order by
            items.needs_a_person is true desc,
            greatest(coalesce(items.company_amount, items.amount * coalesce(currencies.rate, 1)::double), 0) desc,
            coalesce(items.urgency, 3) asc, items.topic asc, items.subject asc, items.problem asc
    )::integer as position,
    items.needs_a_person is true as needs_a_person,
    items.topic,
    items.subject,
    items.problem,
    items.advice,
    items.amount::decimal(38, 8) as amount,
    items.currency
from items
left join {{ ref('dim_currencies') }} as currencies on items.currency = currencies.currency
where items.problem is not null

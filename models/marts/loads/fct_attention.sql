with files as (
    select
        1 as urgency,
        true as needs_a_person,
        'failed_file' as topic,
        file as subject,
        file || ' could not be read: ' || coalesce(replace(reason, file || ': ', ''), 'no reason was recorded')
            as problem,
        'Fix the file or its feed, and run again. To drop the file: reconciler withdraw DIR '
        || batch_id
        || ' --reason WHY'
            as advice
    from {{ ref('fct_load_batches') }}
    where status = 'failed' and batch_id not in (select batch_id from {{ source('ledger', 'waiting_batches') }})

    union all by name

    select
        1 as urgency,
        true as needs_a_person,
        'waiting_file' as topic,
        batches.file as subject,
        batches.file || ' is kept but not counted: ' || batches.reason as problem,
        'To count it: reconciler restore DIR ' || waiting.cycle || '. To drop it: reconciler withdraw DIR '
        || batches.batch_id || ' --reason WHY' as advice
    from {{ ref('fct_load_batches') }} as batches
    inner join {{ source('ledger', 'waiting_batches') }} as waiting on batches.batch_id = waiting.batch_id
    where batches.status = 'failed'

    union all by name

    select
        2 as urgency,
        'outdated_archive' as topic,
        cycle as subject,
        'The archived cycle ' || cycle || ' keeps its old results, '
        || 'though its decks, terms, rules or feeds have changed.' as problem,
        'To apply the change: reconciler restore DIR ' || cycle as advice
    from {{ source('build', 'archived_cycles') }}
    where has_other_inputs

    union all by name

    select
        2 as urgency,
        true as needs_a_person,
        'incomplete_file' as topic,
        file as subject,
        file || ' is incomplete: ' || incomplete_reason as problem,
        'The rows that arrived are loaded. Ask for the whole file, and put it in the inbox under the same name.'
            as advice
    from {{ ref('fct_load_batches') }}
    where is_incomplete

    union all by name

    select 2 as urgency, true as needs_a_person, 'unordered_files' as topic, file as subject, problem, advice
    from {{ ref('int_unordered_files') }}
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
questions as (
    select
        doubt_id,
        doubt_type,
        arg_max(doubts, (amount, vendor, currency)) as largest,
        sum(claims) as claims,
        string_agg(distinct vendor, ', ' order by vendor) as vendors,
        list({ 'currency': currency, 'amount': amount }) as amounts,
        sum(amount) < 0.01 as is_under_a_cent
    from {{ ref('fct_doubts') }} as doubts -- noqa: AL05
    where step is not null
    group by doubt_id, doubt_type
),

held_amounts as (
    select
        doubt_id, string_agg(round(amount, 2) || ' ' || currency, ' and ' order by amount desc, currency asc) as money
    from (
        select doubt_id, currency, sum(amount) as amount from {{ ref('fct_doubts') }}
        group by all
    ) as by_currency
    group by doubt_id
),

asked as (
    select
        3 as urgency,
        largest.hold_reason as topic,
        largest.vendor as subject,
        questions.vendors
        || ': '
        || {{ counted('questions.claims', 'claim') }}
        || ' held, '
        || held_amounts.money
        || '. '
        || largest.seen || '.' || if(types.asks_for_proof, '', ' ' || largest.innocent_reason)
        -- A log can have several gaps, and only the largest claim is sure to be in the gap that is named.
        || coalesce(
            ' For example: '
            || if(types.is_about_a_log, split_part(largest.examples, '; ', 1), largest.examples)
            || '.',
            ''
        ) as problem,
        largest.step || if(
            questions.doubt_type = 'toll_fraud', '',
            ' To claim this money now: reconciler release DIR --doubt ' || questions.doubt_id
            || ' --reason WHY. If the vendor is right, use dismiss in place of release.'
        ) as advice,
        list_sum(list_transform(questions.amounts, lambda held: if(held.currency = largest.currency, held.amount, 0)))
            as amount,
        largest.currency
    from questions
    inner join held_amounts on questions.doubt_id = held_amounts.doubt_id
    inner join {{ ref('doubt_types') }} as types on questions.doubt_type = types.doubt_type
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
        3 as urgency,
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
        3 as urgency,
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
        3 as urgency,
        'no_rate' as topic,
        vendor as subject,
        vendor || ': the decks have no rate for ' || {{ counted('unrated_records', 'billed call') }}
        || ', so the price is not checked.'
            as problem,
        'Add the deck that covers those numbers and dates.' as advice
    from vendors
    where unrated_records > 0

    union all

    select
        3 as urgency,
        'no_increments' as topic,
        vendor as subject,
        vendor || ': no increments are stated, so its calls are priced by the second.' as problem,
        'State increments in reconciler.yml, such as 6/6.' as advice
    from vendors
    where records_without_increments > 0

    union all

    select
        3 as urgency,
        'few_matches' as topic,
        vendor as subject,
        vendor || ': only ' || pairs || ' of ' || vendor_records || ' CDRs match a call in our logs.' as problem,
        'Check that our logs cover the same days, and the feeds'' timezone, country and strip_prefixes.' as advice
    from vendors
    where pairs * 10 < vendor_records * if(vendor_records >= 20, 8, 5)

    union all

    select
        4 as urgency,
        'no_vendor' as topic,
        null as subject,
        {{ counted('answered_calls', 'answered call') }} || ' did not use the trunk of any known vendor.' as problem,
        'That is normal for internal calls. For other calls, list the trunk under its vendor''s trunks.' as advice
    from vendors
    where vendor is null and answered_calls > 0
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
        3 as urgency,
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
        vendor || ': ' || {{ counted('count(*)', 'invoice line') }} || ' not checked'
        || if(bool_and(check_status = 'unchecked'), '', ' in full') || ', for '
        || round(sum(if(unchecked_amount > 0, unchecked_amount, lines.amount)), 2)
        || ' '
        || currency
        || '. The largest is "'
        || arg_max(coalesce(description, line_type) || '" on ' || invoice_id, (lines.amount, invoice_id, description))
        || '.'
            as problem,
        advice || ' See fct_invoice_lines.' as advice,
        sum(unchecked_amount) as amount,
        currency
    from {{ ref('fct_invoice_lines') }} as lines
    where lines.advice is not null
    group by vendor, currency, lines.advice
),

-- One attack often raises several signals, so only the most expensive kind comes before the questions.
fraud as (
    select
        if(row_number() over (order by sum(exposed_amount) desc nulls last, signal asc) = 1, 3, 4) as urgency,
        'fraud' as topic,
        signal as subject,
        'Possible fraud (' || replace(signal, '_', ' ') || ', ' || {{ counted('count(*)', 'signal') }} || '). On '
        || max(window_start)::date || ', '
        || arg_max(signals.subject || ': ' || explanation, (window_start, signal_id)) as problem,
        arg_max(signals.advice, (window_start, signal_id)) || ' See fct_fraud_signals.' as advice,
        if(count(distinct signals.currency) = 1, sum(exposed_amount), null) as amount,
        if(count(distinct signals.currency) = 1, min(signals.currency), null) as currency
    from {{ ref('fct_fraud_signals') }} as signals
    group by signal
),

items as (
    {% for items in [
        'files', 'rejected_rows', 'collection', 'asked', 'too_small_to_ask', 'gaps', 'high_decks', 'set_up',
        'empty_columns', 'unconverted', 'unchecked', 'fraud'
    ] -%}
        select * from {{ items }}
        union all by name
    {% endfor -%}
    select * from {{ ref('int_deck_notices') }}
)

select
    row_number() over (order by urgency asc, amount desc nulls last, topic asc, subject asc, problem asc)::integer
        as position,
    coalesce(needs_a_person, false) as needs_a_person,
    topic,
    subject,
    problem,
    advice,
    amount::decimal(38, 8) as amount,
    currency
from items

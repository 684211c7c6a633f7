with files as (
    select
        1 as urgency,
        true as needs_a_person,
        'failed_file' as topic,
        file as subject,
        file || ' could not be read: ' || coalesce(replace(reason, file || ': ', ''), 'no reason was recorded')
            as problem,
        'Mend the file or its feed and run again, or drop it: reconciler withdraw DIR ' || batch_id || ' --reason WHY'
            as advice
    from {{ ref('fct_load_batches') }}
    where status = 'failed' and batch_id not in (select batch_id from {{ source('ledger', 'waiting_batches') }})

    union all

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

    union all

    select
        2 as urgency,
        false as needs_a_person,
        'outdated_archive' as topic,
        cycle as subject,
        'The archived cycle ' || cycle || ' keeps its old results, '
        || 'though its decks, terms, rules or feeds have changed.' as problem,
        'To apply the change: reconciler restore DIR ' || cycle as advice
    from {{ source('build', 'archived_cycles') }}
    where has_other_inputs

    union all

    select
        2 as urgency,
        true as needs_a_person,
        'incomplete_file' as topic,
        file as subject,
        file || ' is incomplete: ' || incomplete_reason as problem,
        'Its rows are loaded. Ask for the file again, and put it in the inbox under the same name.' as advice
    from {{ ref('fct_load_batches') }}
    where is_incomplete

    union all

    select 2 as urgency, true as needs_a_person, 'unordered_files' as topic, file as subject, problem, advice
    from {{ ref('int_unordered_files') }}
),

rejected_rows as (
    select
        2 as urgency,
        true as needs_a_person,
        'rejected_rows' as topic,
        file as subject,
        file || ': ' || {{ counted('count(*)', 'row') }} || ' refused. Line ' || min(line) || ': '
        || arg_min(reason, row_key) as problem,
        'See fct_rejected_records. Put a mended file in the inbox under the same name.' as advice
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

gaps as (
    select
        3 as urgency,
        false as needs_a_person,
        'feed_gap' as topic,
        feed as subject,
        feed || ' has ' || {{ counted('count(*)', 'gap') }} || '. The first is from '
        || strftime(min(gap_from), '%Y-%m-%d %H:%M') || ' to '
        || strftime(arg_min(gap_until, (gap_from, reason)), '%Y-%m-%d %H:%M') || ' UTC: '
        || arg_min(reason, (gap_from, reason)) || '.' as problem,
        'Deliver what is missing to settle the claims that it holds. See fct_feed_gaps.' as advice
    from {{ ref('fct_feed_gaps') }}
    where not is_edge and gap_from is not null and gap_until is not null
    group by feed
),

doubts as (
    select
        3 as urgency,
        false as needs_a_person,
        hold_reason as topic,
        vendor as subject,
        vendor || ': ' || {{ counted('claims', 'claim') }} || ' held, '
        || if(amount < 0.005, 'under 0.01', round(amount, 2)::varchar) || ' ' || currency || '. ' || seen || '. '
        || innocent_reason as problem,
        step || ' To decide: reconciler release (or dismiss) DIR --doubt ' || doubt_id || ' --reason WHY' as advice,
        amount as waiting_amount
    from {{ ref('fct_doubts') }}
    where step is not null
),

-- A deck that is far too dear hides every overcharge on price, so no claim asks about it.
dear_decks as (
    select
        3 as urgency,
        false as needs_a_person,
        'deck_in_doubt' as topic,
        vendor as subject,
        vendor || ': from ' || min(day) || ' many destinations are charged about ' || printf('%.3g', median(ratio))
        || ' times the deck''s rate, so a wrong rate may go unseen.' as problem,
        'Load the deck in force, or set its feed''s money_scale or rate_per_seconds.' as advice
    from {{ ref('int_rate_shifts') }}
    where ratio < 1
    group by vendor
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
        false as needs_a_person,
        'no_rate' as topic,
        vendor as subject,
        vendor || ': no rate for ' || {{ counted('unrated_records', 'billed call') }} || ', whose price goes unchecked.'
            as problem,
        'Add the deck that covers those numbers and dates.' as advice
    from vendors
    where unrated_records > 0

    union all

    select
        3 as urgency,
        false as needs_a_person,
        'no_increments' as topic,
        vendor as subject,
        vendor || ' has no increments, so its calls are priced by the second.' as problem,
        'State increments in reconciler.yml, such as 6/6.' as advice
    from vendors
    where records_without_increments > 0

    union all

    select
        3 as urgency,
        false as needs_a_person,
        'few_matches' as topic,
        vendor as subject,
        vendor || ': only ' || pairs || ' of ' || vendor_records || ' records pair with a call of ours.' as problem,
        'Check that our logs cover the same days, and the feeds'' timezone, country and strip_prefixes.' as advice
    from vendors
    where pairs * 10 < vendor_records * if(vendor_records >= 20, 8, 5)

    union all

    select
        4 as urgency,
        false as needs_a_person,
        'no_vendor' as topic,
        null as subject,
        {{ counted('answered_calls', 'answered call') }} || ' went over no known vendor.' as problem,
        'Internal calls do. For others, list the trunk under its vendor''s trunks.' as advice
    from vendors
    where vendor is null and answered_calls > 0
),

unconverted as (
    select
        3 as urgency,
        false as needs_a_person,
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
        false as needs_a_person,
        'unchecked' as topic,
        vendor as subject,
        vendor || ': ' || {{ counted('count(*)', 'invoice line') }} || ' not checked'
        || if(bool_and(check_status = 'unchecked'), '', ' in full') || ', for '
        || round(sum(if(unchecked_amount > 0, unchecked_amount, amount)), 2) || ' ' || currency || '. The largest is "'
        || arg_max(coalesce(description, line_type) || '" on ' || invoice_id, (amount, invoice_id, description)) || '.'
            as problem,
        advice || ' See fct_invoice_lines.' as advice,
        sum(unchecked_amount) as waiting_amount
    from {{ ref('fct_invoice_lines') }} as lines
    where lines.advice is not null
    group by vendor, currency, lines.advice
),

fraud as (
    select
        3 as urgency,
        false as needs_a_person,
        'fraud' as topic,
        signal as subject,
        {{ counted('count(*)', 'signal') }} || ' of ' || replace(signal, '_', ' ') || '. The latest began on '
        || max(window_start)::date || ', for ' || arg_max(subject, (window_start, subject)) || '.' as problem,
        'See fct_fraud_signals.' as advice
    from {{ ref('fct_fraud_signals') }}
    group by signal
),

items as (
    select * from fraud
    union all
    select * from unconverted
    union all
    select * from files
    union all
    select * from rejected_rows
    union all
    select * from collection
    union all
    select * from gaps
    union all
    select * from dear_decks
    union all
    select * from set_up
    union all
    select * from {{ ref('int_deck_notices') }}
    union all by name
    select * from doubts
    union all by name
    select * from unchecked
)

select
    row_number()
        over (order by urgency asc, waiting_amount desc nulls first, topic asc, subject asc, problem asc)
    ::integer as position,
    needs_a_person,
    topic,
    subject,
    problem,
    advice
from items

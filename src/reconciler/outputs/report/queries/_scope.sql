-- What the report shows in detail. Its totals cover all of history, and a CSV file has each whole list.
create temp table span as
with days as (
    select call_date, sum(own_calls + vendor_records) as records from fct_vendor_days group by all
),
-- One record with a stray date must not move the charts to another year.
busy_days as (
    select call_date from days where records * 100 >= (select median(records) from days)
)
select min(call_date) as began, greatest(began, max(call_date) - 91) as first_day, max(call_date) as last_day
from busy_days;

create temp table shown_vendors as
select vendor, row_number() over (order by sum(vendor_records) desc, vendor) as vendor_place
from fct_vendor_days
where vendor is not null and call_date >= (select first_day from span)
group by vendor;

create temp table clocks as
select
    vendor,
    call_date,
    arg_max(offset_seconds, (sample_count, own_feed)) as offset_seconds,
    arg_max(median_delay_seconds, (sample_count, own_feed)) as delay_seconds,
    max(sample_count) > 0 as is_measured
from fct_vendor_clocks
group by all;

-- A signal cannot be closed, so only recent ones count towards what the report leads with.
create temp view signals as
select *, round(exposed_amount, 2) as at_stake, coalesce(window_end >= (select first_day from span), true) as is_recent
from fct_fraud_signals;

create temp view suspect_routes as
select *, round(exposed_amount, 2) as at_stake, coalesce(last_date >= (select first_day from span), true) as is_recent
from fct_false_answer_routes;

create temp table shown_invoices as
with still_open as (
    select vendor, invoice_id from balances where to_claim > 0 or held > 0
)
select
    *,
    count(*) over () as total,
    row_number() over (
        order by
            if((vendor, invoice_id) in (from still_open) and dispute_by >= getvariable('today'), dispute_by, null),
            period_end desc, vendor, invoice_id
    ) as place
from fct_invoice_reconciliation
qualify place <= 30;

create temp table finding_cents as
select findings.*, share_of(causes.cents, amount, (whole, causes.error_type), finding_id) as cents
from fct_findings as findings
inner join cause_cents as causes
    on
        [findings.vendor, findings.invoice_id, findings.currency, findings.claim_status] = causes.whole
        and findings.error_type = causes.error_type;

-- A finding's errors share their decision, since its id depends on that.
create temp table stated_findings as
with errors as (
    select
        finding_id,
        min(decision) as decision,
        max((decided_at, decided_by, decision_reason)) as decided,
        arg_max(hold_detail, (amount, error_id)) as seen,
        sum(overdue_amount) as overdue,
        sum(claimed_amount) > 0 and sum(unclaimed_amount) = 0 as is_sent,
        sum(unclaimed_amount) > 0 as has_unsent
    from fct_vendor_errors
    group by all
),
answers as (
    select
        finding_id,
        case
            when answer = 'credited' or answer in ('accepted', 'lump_sum') and status = 'credited' then 'Credited'
            when answer = 'unanswered' then 'Sent'
            when answer = 'part_accepted' then 'Partly denied'
            when answer = 'lump_sum' then 'Lump sum agreed'
            else upper(answer[1]) || answer[2:]
        end as state
    from fct_vendor_errors
    inner join fct_dispute_claims using (vendor, error_id)
    inner join fct_disputes using (vendor, dispute_id)
),
progress as (
    select finding_id, string_agg(distinct state, ', ' order by state) as states from answers group by all
)
select
    findings.*,
    errors.* exclude (finding_id, decided),
    decided[1] as decided_at,
    decided[2] as decided_by,
    decided[3] as decision_reason,
    if(claim_status = 'claimable', coalesce(decision, 'proved'), claim_status) as standing,
    coalesce(states || if(has_unsent, ', Part not sent', ''), if(is_sent, 'Sent', null)) as progress,
    -- The statement ends with its amount, rounded without regard to its neighbours.
    regexp_replace(statement, '^(.*), .*$', '\1', 's') as finding
from finding_cents as findings
left join errors using (finding_id)
left join progress using (finding_id);

-- Place 0 stands for the errors whose invoice has not arrived.
create temp table shown_findings as
select
    findings.*,
    coalesce(invoices.place, 0) as place,
    count(*) over (partition by invoices.place) as total,
    row_number() over (partition by invoices.place order by findings.amount desc, findings.finding_id) as rank
from stated_findings as findings
left join shown_invoices as invoices using (vendor, invoice_id)
left join fct_invoice_reconciliation as loaded using (vendor, invoice_id)
where invoices.place is not null or loaded.invoice_id is null
order by rank, place
limit 200;

-- Bursts are looked for in the last week of pairs, or in fewer days if those hold a million.
create temp table burst_days as
select call_date
from fct_vendor_days
where pairs > 0
group by call_date
qualify sum(sum(pairs)) over (order by call_date desc) - sum(pairs) < 1000000
order by call_date desc
limit 7;
set variable first_burst_day = (select min(call_date) from burst_days);

-- The decks that changed a rate most recently.
create temp table shown_decks as
select
    vendor,
    deck_file,
    min(notified_on) as notified_on,
    min(effective_from) as effective_from,
    count(*) as changes,
    count(*) filter (where change = 'increase') as increases,
    count(*) filter (where change = 'decrease') as decreases,
    count(*) filter (where change = 'new') as new_prefixes,
    count(*) filter (where change = 'removed') as removed_prefixes,
    count(*) filter (where is_short_notice) as short_notice_increases,
    count(*) filter (where change = 'increase' and notified_on is null) as undated_increases,
    sum(monthly_cost_change) as monthly_cost_change,
    currency,
    row_number() over (order by max(fct_rate_changes.effective_from) desc, vendor, deck_file) as place
from fct_rate_changes
group by vendor, deck_file, currency
qualify place <= 12;

-- Money is rounded to cents here, once, so that every figure shown is the sum of the figures shown under it.
-- An invoice's claim is rounded as its dispute pack rounds it, and those cents are shared out among its findings.

-- A part's share of a rounded whole. The parts with the largest remainders are rounded up.
create or replace temp macro share_of(whole_cents, part, whole, tie) as 0.01 * (
    floor(part * 100) + (
        row_number() over (partition by whole order by part * 100 - floor(part * 100) desc, tie)
        <= whole_cents * 100 - sum(floor(part * 100)) over (partition by whole)
    )::integer
);

create or replace temp table cause_cents as
with causes as (
    select vendor, invoice_id, currency, claim_status, error_type, sum(amount) as amount
    from fct_findings
    group by all
),
wholes as (
    select
        causes.*,
        [causes.vendor, causes.invoice_id, causes.currency, claim_status] as whole,
        sum(amount) over (partition by causes.vendor, causes.invoice_id, causes.currency, claim_status) as whole_amount,
        -- What was sent and what is still to send are in different packs.
        if(claim_status = 'claimable', coalesce(unclaimed_amount, 0), 0) as unsent,
        round(unsent, 2) + round(whole_amount - unsent, 2) as whole_cents
    from causes
    left join fct_recoveries as recoveries
        on
            causes.vendor = recoveries.vendor and causes.currency = recoveries.currency
            and causes.invoice_id is not distinct from recoveries.invoice_id
)
select
    vendor, invoice_id, currency, claim_status, error_type, whole,
    share_of(whole_cents, amount, whole, error_type) as cents
from wholes;

create or replace temp table dispute_cents as
select
    *,
    round(claimed_amount, 2) as claimed,
    round(recovered_amount, 2) as recovered,
    round(outstanding_amount, 2) as still_due,
    greatest(claimed - recovered - still_due, 0) as denied
from fct_disputes
where status <> 'withdrawn';

-- Where the money of each invoice stands. Errors that await their invoice have a row with no deadline.
create or replace temp table balances as
with sent as (
    select vendor, invoice_id, currency, sum(round(amount, 2)) as amount from sent_since group by all
),
unsent as (
    select
        recoveries.*,
        -- A pack that was sent after the build is still unclaimed in the marts.
        least(round(unclaimed_amount, 2), coalesce(sent.amount, 0)) as sent_since,
        round(unclaimed_amount, 2) - sent_since as unsent
    from fct_recoveries as recoveries
    left join sent using (vendor, invoice_id, currency)
),
parts as (
    select vendor, invoice_id, currency, round(invoiced_amount, 2) as invoiced, round(unchecked_amount, 2) as unchecked
    from fct_invoice_reconciliation
    union all by name
    select
        vendor, invoice_id, currency, unsent, sent_since,
        if(is_worth_sending and dispute_by >= getvariable('today'), unsent, 0) as to_claim,
        if(is_worth_sending and dispute_by < getvariable('today'), unsent, 0) as too_late,
        if(dispute_by is null, unsent, 0) as not_invoiced,
        if(dispute_by is not null and not is_worth_sending, unsent, 0) as too_small
    from unsent
    union all by name
    select
        vendor, invoice_id, currency,
        if(claim_status = 'claimable', cents, 0) as claimable,
        if(claim_status = 'held', cents, 0) as held,
        if(claim_status = 'dismissed', cents, 0) as dismissed
    from cause_cents
    union all by name
    select vendor, invoice_id, currency, claimed, denied, still_due as awaited, recovered from dispute_cents
)
select vendor, invoice_id, currency, coalesce(sum(columns(* exclude (vendor, invoice_id, currency))), 0)
from parts
group by vendor, invoice_id, currency;

-- The money of each invoice and accrual, in its own currency.
create or replace temp view own_cents as
select
    balances.* exclude (invoice_id, claimable, dismissed),
    date_trunc('month', coalesce(period_start, issued_on))::date as month
from balances
left join fct_invoice_reconciliation using (vendor, invoice_id)
union all by name
select vendor, currency, date_trunc('month', billing_cycle)::date as month, round(accrued_amount, 2) as accrued
from fct_accruals;

-- The same in the company's currency, where a rate is stated. The summary and the report both total these rows.
create or replace temp view overview as
select
    vendor,
    month,
    coalesce(company_currency, currency) as currency,
    round(
        coalesce(columns(* exclude (vendor, month, currency, company_currency, rate)), 0)::decimal(24, 2)
        * coalesce(rate, 1),
        2
    )
from own_cents
left join (select currency, company_currency, rate from dim_currencies) using (currency);

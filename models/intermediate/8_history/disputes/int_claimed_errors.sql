-- Sent packs are frozen, but late files change the errors. This finds where the money that was claimed is now.
with disputes as (
    select * from {{ ref('int_disputes') }}
    where status <> 'withdrawn'
),

claims as (
    select claims.*, disputes.invoice_id, disputes.currency
    from {{ source('ledger', 'dispute_claims') }} as claims
    inner join disputes on claims.vendor = disputes.vendor and claims.dispute_id = disputes.dispute_id
),

charges as (
    select vendor, currency, charge_id, min(invoice_id) as invoice_id, sum(amount::decimal(38, 8)) as sent_amount
    from claims
    group by all
),

errors as (
    select error_id, charge_id, vendor, invoice_id, currency, claim_status, amount
    from {{ ref('int_call_errors') }}
    where vendor in (select vendor from disputes)
    union all
    select error_id, charge_id, vendor, invoice_id, currency, claim_status, amount
    from {{ ref('int_line_errors') }}
    where error_type <> 'credit_missing' and vendor in (select vendor from disputes)
),

-- What was claimed on a charge covers its errors, whatever their causes have become.
on_same_charge as (
    select
        errors.*,
        charges.sent_amount is not null as was_sent,
        least(errors.amount, greatest(
            coalesce(charges.sent_amount, 0) + errors.amount - sum(errors.amount) over (
                partition by errors.charge_id, errors.currency
                order by
                    errors.error_id not in (select claims.error_id from claims),
                    errors.claim_status <> 'claimable', errors.error_id
            ), 0
        )) as covered
    from errors
    left join charges on errors.charge_id = charges.charge_id and errors.currency = charges.currency
),

-- The rest was claimed on charges that no longer show it. It may have moved, as from an invoice's total to the
-- calls in a late file, so it still counts against that invoice.
lapsed as (
    select charges.vendor, charges.invoice_id, charges.currency, sum(charges.sent_amount - coalesce(used, 0)) as amount
    from charges
    left join (
        select charge_id, currency, sum(covered) as used from on_same_charge
        where was_sent
        group by all
    ) as uses on charges.charge_id = uses.charge_id and charges.currency = uses.currency
    group by all
),

-- It does not count as far as the vendor denied it, or took it off the invoice.
spare as (
    select
        lapsed.vendor,
        lapsed.invoice_id,
        lapsed.currency,
        any_value(lapsed.amount) - sum(disputes.refused_amount)
        - greatest(max(disputes.invoiced_amount - invoices.invoiced_amount), 0) as amount
    from lapsed
    inner join disputes
        on
            lapsed.vendor = disputes.vendor and lapsed.invoice_id = disputes.invoice_id
            and lapsed.currency = disputes.currency
    left join {{ ref('int_invoices') }} as invoices
        on lapsed.vendor = invoices.vendor and lapsed.invoice_id = invoices.invoice_id
    group by lapsed.vendor, lapsed.invoice_id, lapsed.currency
),

on_same_invoice as (
    select
        errors.* exclude (covered),
        errors.amount - errors.covered as rest,
        least(rest, greatest(
            spare.amount + rest - sum(rest) over (
                partition by errors.vendor, errors.invoice_id, errors.currency
                order by errors.was_sent desc, errors.error_id asc
            ), 0
        )) as covered
    from on_same_charge as errors
    inner join spare
        on errors.vendor = spare.vendor and errors.invoice_id = spare.invoice_id and errors.currency = spare.currency
    where errors.claim_status = 'claimable' and errors.amount > errors.covered and spare.amount > 0
)

select error_id, vendor, invoice_id, currency, claim_status, sum(covered) as claimed_amount
from (
    select error_id, vendor, invoice_id, currency, claim_status, covered from on_same_charge
    union all
    select error_id, vendor, invoice_id, currency, claim_status, covered from on_same_invoice
) as covers
where covered > 0
group by all

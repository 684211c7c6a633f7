{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'day', 'until': 'day'}}) }}

-- We can claim only what the vendor charged. An invoice that is less than its CDRs does not say which CDRs it left out,
-- so that much of their overcharges is held. The same goes for a credit that may refund them, and for what a commitment
-- would take back.
with invoices as (
    select * from {{ ref('int_invoice_usage') }}
    where
        uninvoiced_amount > 0 or moved_amount < 0 or over_commitment is not null
        or (vendor, invoice_id) in (select (vendor, invoice_id) from {{ ref('int_loose_credits') }})
),

overcharges as (
    select
        overcharges.vendor,
        overcharges.day,
        overcharges.invoice_id,
        unnest([overcharges.seconds_cause, 'price']) as kind,
        unnest([
            overcharges.seconds_amount, overcharges.net_amount - overcharges.fair_amount - overcharges.seconds_amount
        ]) as amount
    from ({{ with_invoice(ref('int_overcharges')) }}) as overcharges
    semi join invoices on overcharges.vendor = invoices.vendor
),

days as (
    select
        vendor,
        day,
        invoice_id,
        kind,
        sum(amount) as day_amount,
        sum(day_amount) over (partition by vendor, invoice_id, kind) as kind_amount,
        sum(day_amount) over (partition by vendor, invoice_id) as all_amount
    from overcharges
    where amount > 0
    group by vendor, day, invoice_id, kind
),

totals as (
    select vendor, invoice_id, any_value(all_amount) as amount, list(kind_amount) || [amount] as amounts
    from days
    group by vendor, invoice_id
),

unpaid as (
    select
        invoices.vendor,
        invoices.invoice_id,
        invoices.tolerance,
        -- CDRs that a later invoice bills are claimed on that invoice, up to what it bills.
        greatest(invoices.uninvoiced_amount, totals.amount - invoices.usage_amount) as short_amount,
        unnest(['not_invoiced', 'under_commitment']) as doubt_type,
        unnest([short_amount, totals.amount - if(over_commitment < 0, 0, over_commitment)]) as unpaid_amount,
        unnest([
            'Invoice ' || invoices.invoice_id || ' is ' || {{ as_text('round(short_amount, 2)') }}
            || ' less than the vendor''s CDRs',
            'Without these claims, invoice ' || invoices.invoice_id || ' is below the commitment'
        ]) as seen
    from invoices
    inner join totals on invoices.vendor = totals.vendor and invoices.invoice_id = totals.invoice_id

    union all by name

    select
        credits.vendor,
        credits.invoice_id,
        'already_credited' as doubt_type,
        sum(credits.amount) as unpaid_amount,
        sum(credits.cent) as tolerance,
        min(credits.seen) as seen
    from {{ ref('int_loose_credits') }} as credits
    inner join totals on credits.vendor = totals.vendor and credits.invoice_id = totals.invoice_id
    where
        credits.names_invoice
        or len(list_filter(totals.amounts, lambda total: abs(total - credits.amount) < credits.cent)) > 0
    group by all
)

-- First comes a kind of overcharge, or a day of it, that is just the amount. Then duplicates. Phantoms come last,
-- since they are often held anyway, and would leave the proved claims whole.
-- The invoice's own rounding may hide a cent more.
select
    days.vendor,
    days.day,
    days.invoice_id,
    days.kind,
    unpaid.doubt_type,
    unpaid.seen,
    abs(days.kind_amount - unpaid.unpaid_amount) < unpaid.tolerance
    or abs(days.day_amount - unpaid.unpaid_amount) < unpaid.tolerance as is_the_amount,
    least(
        days.day_amount,
        unpaid.unpaid_amount + days.day_amount - sum(days.day_amount) over in_order
        + if(is_the_amount or days.all_amount - unpaid.unpaid_amount < unpaid.tolerance, unpaid.tolerance, 0)
    ) as amount
from days
inner join unpaid on days.vendor = unpaid.vendor and days.invoice_id = unpaid.invoice_id
where unpaid.unpaid_amount > 0
window
    in_order as (
        partition by days.vendor, days.invoice_id, unpaid.doubt_type
        order by
            abs(days.kind_amount - unpaid.unpaid_amount) < unpaid.tolerance desc,
            abs(days.day_amount - unpaid.unpaid_amount) < unpaid.tolerance desc,
            days.kind <> 'duplicate_charge', days.kind = 'phantom_call', days.kind, days.day asc
    )
qualify amount > 0

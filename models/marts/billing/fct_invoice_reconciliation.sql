with claims as (
    select
        vendor,
        invoice_id,
        currency,
        sum(amount) filter (where claim_status = 'claimable') as claimable_amount,
        sum(amount) filter (where claim_status = 'held') as held_amount,
        sum(amount) filter (where claim_status = 'dismissed') as dismissed_amount
    from {{ ref('int_error_totals') }}
    group by all
),

other_lines as (
    select vendor, invoice_id, currency, sum(amount) as overcharged_amount
    from {{ ref('int_line_errors') }}
    where is_over_records is not true
    group by all
),

set_offs as (
    select vendor, invoice_id, -sum(amount) as amount
    from {{ ref('int_non_charges') }}
    where kind = 'set_off'
    group by all
),

checked as (
    select
        vendor,
        invoice_id,
        currency,
        sum(unchecked_amount) as unchecked_amount,
        sum(expected_amount - unchecked_amount) filter (where check_status = 'partly_checked') as partly_checked_amount
    from {{ ref('fct_invoice_lines') }}
    group by all
)

select
    invoices.vendor,
    invoices.invoice_id,
    invoices.issued_on,
    if(invoices.has_period, invoices.period_start, null) as period_start,
    if(invoices.has_period, invoices.period_end, null) as period_end,
    invoices.currency,
    invoices.invoiced_amount,
    invoices.stated_currency,
    invoices.stated_amount,
    coalesce(set_offs.amount, 0) as set_off_amount,
    invoices.may_lack_lines,
    invoices.usage_amount,
    detail.vendor_records,
    detail.cdr_amount,
    coalesce(usage.own_traffic_amount, if(detail.shortfall is null, 0, detail.unbilled_amount))
        as own_traffic_amount,
    -- Once a later invoice credits a claim, this one is due in full.
    invoices.invoiced_amount - greatest(coalesce(claims.claimable_amount, 0) - coalesce(credits.received_amount, 0), 0)
        as expected_amount,
    -- Usage is built up from the calls. It stands as invoiced only where it is not set against CDRs.
    coalesce(detail.expected_amount, 0)
    + coalesce(
        usage.moved_amount + usage.own_traffic_amount + usage.fees_amount + usage.top_up_amount
        - usage.discount_in_usage,
        invoices.usage_amount - coalesce(detail.records_amount, 0)
    ) - coalesce(detail.discount_in_records, 0)
    + invoices.invoiced_amount - invoices.usage_amount - coalesce(other_lines.overcharged_amount, 0)
    + coalesce(credits.given_amount, 0) as contract_amount,
    coalesce(claims.claimable_amount, 0) as claimable_amount,
    coalesce(claims.held_amount, 0) as held_amount,
    coalesce(claims.dismissed_amount, 0) as dismissed_amount,
    coalesce(checked.unchecked_amount, 0) as unchecked_amount,
    coalesce(checked.partly_checked_amount, 0) as partly_checked_amount,
    if(invoices.has_no_records, null, detail.shortfall) as detail_shortfall,
    invoices.unconverted_currencies,
    -- An invoice cannot be issued before its period ends, so this errs early.
    coalesce(invoices.issued_on, invoices.period_end) + vendors.dispute_days as dispute_by
from {{ ref('int_invoices') }} as invoices
inner join {{ ref('stg_vendors') }} as vendors on invoices.vendor = vendors.vendor
left join {{ ref('int_invoice_detail') }} as detail
    on invoices.vendor = detail.vendor and invoices.invoice_id = detail.invoice_id
left join {{ ref('int_invoice_usage') }} as usage
    on invoices.vendor = usage.vendor and invoices.invoice_id = usage.invoice_id
left join {{ ref('int_settling_credits') }} as credits
    on invoices.vendor = credits.vendor and invoices.invoice_id = credits.invoice_id
left join set_offs on invoices.vendor = set_offs.vendor and invoices.invoice_id = set_offs.invoice_id
left join other_lines
    on
        invoices.vendor = other_lines.vendor and invoices.invoice_id = other_lines.invoice_id
        and invoices.currency = other_lines.currency
left join checked
    on
        invoices.vendor = checked.vendor and invoices.invoice_id = checked.invoice_id
        and invoices.currency = checked.currency
left join claims
    on
        invoices.vendor = claims.vendor and invoices.invoice_id = claims.invoice_id
        and invoices.currency = claims.currency

with claims as (
    select
        vendor,
        invoice_id,
        sum(amount) filter (where claim_status = 'claimable') as claimable_amount,
        sum(amount) filter (where claim_status = 'held') as held_amount
    from {{ ref('fct_vendor_errors') }}
    group by all
)

select
    invoices.vendor,
    invoices.invoice_id,
    invoices.issued_on,
    invoices.period_start,
    invoices.period_end,
    invoices.currency,
    invoices.invoiced_amount,
    invoices.usage_amount,
    detail.vendor_records,
    detail.cdr_amount,
    detail.expected_usage_amount + invoices.invoiced_amount - invoices.usage_amount as expected_amount,
    coalesce(claims.claimable_amount, 0) as claimable_amount,
    coalesce(claims.held_amount, 0) as held_amount,
    detail.shortfall as detail_shortfall,
    -- An invoice cannot be issued before its period ends, so this errs early.
    coalesce(invoices.issued_on, invoices.period_end) + vendors.dispute_days as dispute_by
from {{ ref('int_invoices') }} as invoices
inner join {{ ref('stg_vendors') }} as vendors on invoices.vendor = vendors.vendor
inner join {{ ref('int_invoice_detail') }} as detail
    on invoices.vendor = detail.vendor and invoices.invoice_id = detail.invoice_id
left join claims on invoices.vendor = claims.vendor and invoices.invoice_id = claims.invoice_id

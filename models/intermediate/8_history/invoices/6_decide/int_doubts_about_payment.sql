with claims as (
    select
        *,
        sum(amount) over (partition by vendor, invoice_id, line_key) as line_amount,
        sum(amount) over (partition by vendor, invoice_id, charge_key is null) as invoice_amount
    from {{ ref('int_invoice_claims') }}
    where line_type is not null
),

call_errors as (
    select vendor, invoice_id, sum(amount) as amount from {{ ref('int_daily_errors') }}
    group by all
),

-- What a claim takes below a commitment, the vendor may bill again as a shortfall.
under_commitment as (
    select
        claims.claim_key,
        'under_commitment' as doubt_type,
        'Without these claims, it is below the commitment' as seen,
        claims.amount - {{ part_of(
            'greatest(invoices.over_commitment - coalesce(call_errors.amount, 0), 0)', 'claims.amount', 'in_order'
        ) }} as doubted_amount
    from claims
    inner join {{ ref('int_invoices') }} as invoices
        on claims.vendor = invoices.vendor and claims.invoice_id = invoices.invoice_id
    left join call_errors on claims.vendor = call_errors.vendor and claims.invoice_id = call_errors.invoice_id
    where claims.line_type in invoices.commitment_base and claims.error_subtype is distinct from 'commitment'
    window in_order as (
        partition by claims.vendor, claims.invoice_id order by claims.subject, claims.error_type, claims.claim_key
    )
)

select * from under_commitment
where doubted_amount > 0

union all

-- A credit may bring a list price down to the contract's, or correct the invoice.
select
    claims.claim_key,
    'already_credited' as doubt_type,
    credits.seen,
    credits.amount + if(claims.is_over_records, credits.coin, 0) as doubted_amount
from claims
inner join {{ ref('int_loose_credits') }} as credits
    on claims.vendor = credits.vendor and claims.invoice_id = credits.invoice_id
where
    credits.names_invoice
    or least(
        abs(credits.amount - claims.amount), abs(credits.amount - claims.line_amount),
        abs(credits.amount - claims.invoice_amount)
    ) < credits.coin

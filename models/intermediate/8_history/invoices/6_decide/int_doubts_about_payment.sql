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

union all

-- The earlier invoice may be a pro forma. No log shows whether we paid both.
select
    claims.claim_key,
    'second_invoice' as doubt_type,
    'The earlier invoice ' || earlier.invoice_id || ' is for the same days and the same charges' as seen,
    null as doubted_amount
from claims
inner join {{ ref('int_invoices') }} as later on claims.vendor = later.vendor and claims.invoice_id = later.invoice_id
inner join {{ ref('int_invoices') }} as earlier
    on claims.vendor = earlier.vendor and claims.first_invoice_id = earlier.invoice_id
where
    earlier.invoice_id <> later.invoice_id
    -- One period lies inside the other.
    and (later.period_start - earlier.period_start) * (later.period_end - earlier.period_end) <= 0
    -- An invoice with a line for the days after the earlier one is the next bill, and replaces nothing.
    and not exists (
        select 1 from {{ ref('int_usage_periods') }} as own
        where own.vendor = later.vendor and own.invoice_id = later.invoice_id and own.period_start > earlier.period_end
    )

union all

-- A line that we do not know may be a tax. A tax does not count towards a commitment, so more would be due.
select
    claims.claim_key,
    'line_unclear' as doubt_type,
    'Some lines count towards the commitment only by our guess from their words' as seen,
    invoices.guessed_committed_amount + invoices.usage_tolerance as doubted_amount
from claims
inner join {{ ref('int_invoices') }} as invoices
    on claims.vendor = invoices.vendor and claims.invoice_id = invoices.invoice_id
where
    invoices.guessed_committed_amount > 0
    and (
        claims.error_subtype = 'commitment'
        or claims.is_over_records and invoices.over_commitment - claims.amount < invoices.guessed_committed_amount
    )

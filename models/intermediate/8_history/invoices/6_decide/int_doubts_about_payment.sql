with call_errors as (
    select vendor, invoice_id, sum(amount) as amount from {{ ref('int_daily_errors') }}
    group by all
),

claims as (
    select
        claims.*,
        invoices.period_start,
        invoices.period_end,
        invoices.over_commitment,
        invoices.guessed_committed_amount as guessed_amount,
        invoices.usage_tolerance,
        sum(claims.amount) over (partition by claims.vendor, claims.invoice_id, claims.line_key) as line_amount,
        sum(claims.amount) over (partition by claims.vendor, claims.invoice_id, claims.charge_key is null)
            as invoice_amount,
        if(
            claims.line_type in invoices.commitment_base and claims.error_subtype is distinct from 'commitment',
            claims.amount, 0
        ) as committed_amount,
        greatest(invoices.over_commitment - coalesce(call_errors.amount, 0), 0) as spare_amount
    from {{ ref('int_invoice_claims') }} as claims
    inner join {{ ref('int_invoices') }} as invoices
        on claims.vendor = invoices.vendor and claims.invoice_id = invoices.invoice_id
    left join call_errors on claims.vendor = call_errors.vendor and claims.invoice_id = call_errors.invoice_id
    where claims.line_type is not null
),

listed as (
    select
        claims.claim_key,
        claims.committed_amount - {{ part_of('spare_amount', 'claims.committed_amount', 'in_order') }} as amount_below,
        [
            -- What a claim takes below a commitment, the vendor may bill again as a shortfall.
            ('under_commitment', amount_below, case
                when amount_below > 0 then 'Without these claims, it is below the commitment'
            end),
            -- A line that we do not know may be a tax. A tax does not count towards a commitment, so more would be due.
            ('line_unclear', claims.guessed_amount + claims.usage_tolerance, case
                when claims.guessed_amount > 0 and (
                    claims.error_subtype = 'commitment'
                    or claims.is_over_records and claims.over_commitment - claims.amount < claims.guessed_amount
                ) then 'Some lines count towards the commitment only by our guess from their words'
            end),
            -- Where one period lies inside the other, the earlier invoice may be a pro forma, and no log shows
            -- whether we paid both. An invoice with a line for later days is the next bill, and replaces nothing.
            ('second_invoice', null, case
                when
                    (claims.period_start - earlier.period_start) * (claims.period_end - earlier.period_end) <= 0
                    and not exists (
                        select 1 from {{ ref('int_usage_periods') }} as own
                        where
                            own.vendor = claims.vendor and own.invoice_id = claims.invoice_id
                            and own.period_start > earlier.period_end
                    )
                    then 'The earlier invoice ' || earlier.invoice_id || ' is for the same days and the same charges'
            end)
        ] as doubts
    from claims
    left join {{ ref('int_invoices') }} as earlier
        on claims.vendor = earlier.vendor and nullif(claims.first_invoice_id, claims.invoice_id) = earlier.invoice_id
    window in_order as (
        partition by claims.vendor, claims.invoice_id order by claims.subject, claims.error_type, claims.claim_key
    )
)

{{ listed_doubts('listed') }}

union all by name

-- A credit may bring a list price down to the contract's, or correct the invoice.
select
    claims.claim_key,
    'already_credited' as doubt_type,
    credits.seen,
    credits.amount + if(claims.is_over_records, credits.cent, 0) as doubted_amount
from claims
inner join {{ ref('int_loose_credits') }} as credits
    on claims.vendor = credits.vendor and claims.invoice_id = credits.invoice_id
where
    credits.names_invoice
    or least(
        abs(credits.amount - claims.amount), abs(credits.amount - claims.line_amount),
        abs(credits.amount - claims.invoice_amount)
    ) < credits.cent

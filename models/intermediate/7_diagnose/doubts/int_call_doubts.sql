-- Each doubt reaches only the part of an overcharge that it could explain. A gap in a log leaves a wrong rate
-- claimable, and a missing deck leaves padded seconds claimable.
with claims as (
    select claim_key, vendor, call_date as day, invoice_id, kind, amount, subject
    from {{ ref('int_call_causes') }}
),

-- What an invoice did not charge is set against the day's claims of one kind, in a fixed order.
uninvoiced as (
    select
        claims.claim_key,
        unpaid.doubt_type,
        unpaid.invoice_id as trait,
        unpaid.seen,
        -- A pattern says more about the cause than a short invoice does.
        claims.claim_key in (
            select claim_key from {{ ref('int_difference_patterns') }}
            where has_own_question)
            as is_asked_later,
        least(
            claims.amount,
            unpaid.amount + claims.amount - sum(claims.amount) over (
                partition by claims.vendor, claims.day, claims.invoice_id, claims.kind, unpaid.doubt_type
                order by claims.subject, claims.claim_key
            )
        ) as doubted_amount
    from claims
    inner join {{ ref('int_uninvoiced_overcharges') }} as unpaid
        on
            claims.vendor = unpaid.vendor and claims.day = unpaid.day and claims.invoice_id = unpaid.invoice_id
            and claims.kind = unpaid.kind
    qualify doubted_amount > 0
),

pools as (
    select claim_key, vendor, pool, count(*) over (partition by vendor, pool) as claims
    from {{ ref('int_differences') }}
    where layer = 'seconds'
),

-- A few CDRs look like another call by chance. They wait with the larger question, and are asked about after it.
about_matches as (
    select
        doubts.*,
        count(*) over (partition by pools.vendor, pools.pool, doubts.doubt_type)
        < {{ var('asked_first_share') }} * pools.claims as is_asked_later
    from {{ ref('int_doubts_about_matches') }} as doubts
    inner join pools on doubts.claim_key = pools.claim_key
)

select * from {{ ref('int_doubts_about_logs') }} -- noqa: AM07
union all by name
select * from about_matches
union all by name
select * from {{ ref('int_doubts_about_prices') }}
union all by name
select * from {{ ref('int_doubts_about_evidence') }}
union all by name
select * from uninvoiced

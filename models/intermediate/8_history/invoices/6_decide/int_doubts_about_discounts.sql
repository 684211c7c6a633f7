with claims as (
    select claims.claim_key, withheld.*, cycles.problem
    from {{ ref('int_invoice_claims') }} as claims
    inner join {{ ref('int_withheld_discounts') }} as withheld
        on claims.vendor = withheld.vendor and claims.invoice_id = withheld.invoice_id
    inner join {{ ref('int_cycle_costs') }} as cycles
        on withheld.vendor = cycles.vendor and withheld.billing_cycle = cycles.billing_cycle
    where claims.error_type = 'discount_withheld'
),

-- The vendor may give the discount on the cycle's last invoice.
uninvoiced as (
    select claims.claim_key, min(days.vendor_date) as first_date
    from claims
    inner join ({{ with_invoice(ref('int_daily_totals')) }}) as days
        on claims.vendor = days.vendor and claims.billing_cycle = days.billing_cycle
    where days.invoice_id is null and days.vendor_date > claims.period_end and days.answered_calls > 0
    group by claims.claim_key
),

-- Without CDRs, calls that our log lost would look like a discount that was not given.
log_gaps as (
    select claims.claim_key, min('Our log ' || gaps.feed || ' has a gap: ' || gaps.reason) as seen
    from claims
    inner join (select distinct vendor, unnest(feeds) as feed from {{ ref('int_vendor_logs') }}) as logs
        on claims.vendor = logs.vendor
    inner join {{ ref('int_feed_gaps') }} as gaps on logs.feed = gaps.feed
    where
        claims.has_no_records
        and {{ gap_reaches('gaps', 'claims.period_start::timestamp', '(claims.period_end + 1)::timestamp') }}
    group by claims.claim_key
),

listed as (
    select
        claims.claim_key,
        [
            ('missing_records', null, claims.records_shortfall),
            ('count_incomplete', null, log_gaps.seen),
            ('price_unknown', null, rtrim(claims.problem, '.')),
            ('price_unknown', null, if(claims.is_unpriced, 'We have no rate for some of its calls', null)),
            ('line_unclear', null, if(is_unclear, 'It does not show clearly which lines are for our calls', null)),
            ('period_edge', null, 'The calls from ' || first_date || ' are in the same cycle and on no invoice yet')
        ] as doubts
    from claims
    left join log_gaps on claims.claim_key = log_gaps.claim_key
    left join uninvoiced on claims.claim_key = uninvoiced.claim_key
)

{{ listed_doubts('listed') }}

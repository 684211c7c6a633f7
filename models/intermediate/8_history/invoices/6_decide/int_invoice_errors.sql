with claims as (
    select
        * exclude (
            cause, charge_key, first_invoice_id, rests_on_logs, rests_on_prices, rests_until, caveat, lacks_logs,
            lacks_prices
        )
    from {{ ref('int_invoice_claims') }}
),

-- Every claim with no proof has one of these.
unproved as (
    select
        claim_key,
        unnest([
            if(lacks_logs, 'count_not_confirmed', null),
            if(lacks_prices, 'invoice_price_not_confirmed', null),
            if(error_subtype = 'within_tolerance', 'within_tolerance', null)
        ]) as doubt_type,
        concat_ws('. ', rtrim(evidence, '.'), nullif(caveat, ''), 'The period ends on ' || rests_until) as seen
    from {{ ref('int_invoice_claims') }}
),

raised as (
    select * from {{ ref('int_doubts_about_usage') }}
    union all by name
    select * from {{ ref('int_doubts_about_counts') }}
    union all by name
    select * from {{ ref('int_doubts_about_lines') }}
    union all by name
    select * from {{ ref('int_doubts_about_rent') }}
    union all by name
    select * from {{ ref('int_doubts_about_discounts') }}
    union all by name
    select * from {{ ref('int_doubts_about_payment') }}
    union all by name
    select * from unproved
    where doubt_type is not null
),

-- One cause is one question, whichever lines and invoices it reaches. A doubt about payment is for one invoice.
doubts as (
    select
        raised.claim_key,
        raised.doubt_type,
        case
            when raised.doubt_type in ('already_credited', 'under_commitment', 'second_invoice') then claims.invoice_id
            when raised.doubt_type not in ('count_not_confirmed', 'invoice_price_not_confirmed', 'within_tolerance')
                then {{ wording_of("regexp_replace(raised.seen, '\".*\"', '')") }}
        end as trait,
        'Invoice ' || claims.invoice_id || ': ' || raised.seen as seen,
        raised.doubted_amount::decimal(38, 8) as doubted_amount
    from raised
    inner join claims on raised.claim_key = claims.claim_key
),

decided as (
    {{ decided_claims('claims', 'doubts', ref('doubt_types'), ref('stg_doubt_answers'), ref('stg_claim_decisions')) }}
)

select * from decided

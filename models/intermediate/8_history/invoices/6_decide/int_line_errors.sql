-- Tax is decided last, since it follows the claims that it is on.
with claims as (
    {{ line_claims(ref('int_tax_errors'), ref('int_invoices'), ref('stg_vendors')) }}
),

doubts as (
    select
        claim_key,
        doubt.doubt_type,
        if(proof is null, null, {{ wording_of('doubt.seen') }}) as trait,
        'Invoice ' || invoice_id || ': ' || doubt.seen as seen,
        doubt.doubted_amount
    from claims
    where doubt.doubt_type is not null
),

undecided as (
    select * exclude (doubt) from claims
),

taxes as (
    {{ decided_claims(
        'undecided', 'doubts', ref('doubt_types'), ref('stg_doubt_answers'), ref('stg_claim_decisions')
    ) }}
),

held as (
    select vendor, invoice_id, doubt_id, amount from {{ ref('int_daily_errors') }}
    where claim_status = 'held'
    union all
    select vendor, invoice_id, doubt_id, amount from {{ ref('int_invoice_errors') }}
    where claim_status = 'held'
),

largest_questions as (
    select vendor, invoice_id, doubt_id
    from held
    group by vendor, invoice_id, doubt_id
    qualify row_number() over (partition by vendor, invoice_id order by sum(amount) desc, doubt_id asc) = 1
),

-- Tax on held claims is no question of its own. It waits with the largest question on its invoice.
errors as (
    select * from {{ ref('int_invoice_errors') }}

    union all by name

    select taxes.* replace (coalesce(questions.doubt_id, taxes.doubt_id) as doubt_id)
    from taxes
    left join largest_questions as questions
        on
            taxes.vendor = questions.vendor and taxes.invoice_id = questions.invoice_id
            and taxes.doubt_type = 'tax_on_held_claims'
)

-- A missing credit is money that an earlier invoice's errors already count.
select
    * replace (if(error_type = 'credit_missing', 0, amount) as amount),
    if(error_type = 'credit_missing', errors.amount, 0) as overdue_amount
from errors

with errors as (
    select * from {{ ref('int_usage_errors') }}
    union all by name
    select * from {{ ref('int_rent_errors') }}
    union all by name
    select * from {{ ref('int_price_errors') }}
    union all by name
    select * from {{ ref('int_discount_errors') }}
    union all by name
    select *, explanation as evidence from {{ ref('int_missing_credits') }}
),

confirmations as (
    select
        errors.*,
        errors.rests_on_logs is true and (errors.rests_until <= vendors.logs_confirmed_until) is not true
            as lacks_logs,
        errors.rests_on_prices is true and (errors.rests_until <= vendors.prices_confirmed_until) is not true
            as lacks_prices
    from errors
    inner join {{ ref('stg_vendors') }} as vendors on errors.vendor = vendors.vendor
),

-- An error that rests on nothing of ours being complete contradicts the vendor's own documents, or a stated term.
proved as (
    select
        *,
        case
            when lacks_logs or lacks_prices or error_subtype = 'within_tolerance' then null
            when rests_on_logs or rests_on_prices then 'confirmed'
            else 'contradiction'
        end as proof
    from confirmations
)

{{ line_claims('proved', ref('int_invoices'), ref('stg_vendors')) }}

with most_used as (
    select currency from {{ ref('stg_vendors') }}
    group by currency
    order by count(*) desc, currency asc
    limit 1
),

company as (
    select
        coalesce(settings ->> 'currency', (select most_used.currency from most_used)) as currency,
        (settings -> 'exchange_rates')::map (varchar, decimal(18, 8)) as exchange_rates
    from {{ source('settings', 'general') }}
),

-- One unit of base_currency is worth `units` of quoted_currency.
stated as (
    select
        currency as base_currency,
        unnest(map_keys(exchange_rates)) as quoted_currency,
        unnest(map_values(exchange_rates)) as units,
        null as vendor,
        null as starts_on
    from company

    union all

    select
        vendors.currency as base_currency,
        unnest(map_keys(terms.exchange_rates)) as quoted_currency,
        unnest(map_values(terms.exchange_rates)) as units,
        terms.vendor,
        terms.starts_on
    from {{ ref('stg_invoice_terms') }} as terms
    inner join {{ ref('stg_vendors') }} as vendors on terms.vendor = vendors.vendor
),

both_ways as (
    select base_currency as currency, quoted_currency as company_currency, units as rate, vendor, starts_on from stated
    union all
    select quoted_currency, base_currency, 1 / units as rate, vendor, starts_on from stated
),

-- The company's own rate comes first, and then the latest rate in any contract.
chosen as (
    select both_ways.*
    from both_ways
    inner join company on both_ways.company_currency = company.currency and both_ways.currency <> company.currency
    qualify
        row_number() over (partition by both_ways.currency order by starts_on desc nulls first, vendor asc) = 1
)

select currency, company_currency, rate::decimal(18, 10) as rate, vendor as stated_for_vendor from chosen
union all
select currency, currency as company_currency, 1::decimal(18, 10) as rate, null as stated_for_vendor from company
where currency is not null

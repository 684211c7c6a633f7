with lines as (
    select
        lines.*,
        terms.starts_on,
        terms.prices,
        terms.taxes,
        count(*) over (partition by lines.line_key) as sets_of_terms
    from {{ ref('stg_invoice_lines') }} as lines
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('lines') }}
    where not lines.is_restated
),

-- The tax with no pattern is the one on all other tax lines, unless a price fits them.
taxes as (
    select line_key, arg_max(tax.tax_name, (length(tax.tax_name), tax.tax_name)) as tax_name
    from (select line_key, line_type, description, unnest(taxes) as tax from lines) as lines
    where
        if(
            tax.tax_name = '',
            line_type = 'tax',
            len(list_filter(tax.patterns, lambda pattern: {{ fits('description', 'pattern') }})) > 0
        )
    group by line_key
),

patterns as (
    select *, unnest(item.patterns) as pattern
    from (select * exclude (prices, taxes), unnest(prices) as item from lines) as items
),

fitting as (
    select *, list(pattern) over (partition by line_key, starts_on) as rival_patterns
    from patterns
    anti join taxes on patterns.line_key = taxes.line_key and taxes.tax_name <> ''
    where
        case
            -- A whole word: a shortfall is not a short call.
            when item.per = 'short_call'
                then line_type = 'surcharge' and regexp_matches(
                    lower(description), '(^|\PL)' || regexp_escape(lower(item.price_name)) || 's?($|\PL)'
                )
            else {{ fits('description', 'pattern') }} or {{ fits('destination', 'pattern') }}
        end
),

-- SMS* gives way to SMS Canada*, which is a special case of it.
narrowest as (
    select *
    from fitting
    where len(list_filter(
        rival_patterns, lambda rival: {{ fits('rival', 'pattern') }} and not {{ fits('pattern', 'rival') }}
    )) = 0
),

-- Of several prices, the vendor is allowed the highest. A line may be for a part of its period that has none.
chosen as (
    select
        line_key,
        unnest(item), -- noqa: AL03
        count(distinct row(item.price, item.tiers)) over same_terms > 1 as has_rival_price,
        count(distinct row(item.per, item.marks)) over same_terms > 1 as has_rival_count
    from narrowest
    window same_terms as (partition by line_key, starts_on)
    qualify
        count(distinct starts_on) over (partition by line_key) = sets_of_terms
        and row_number() over (
            partition by line_key order by item.price desc, item.allowed_percent asc, item.price_name asc, starts_on asc
        ) = 1
)

select
    coalesce(chosen.line_key, taxes.line_key) as line_key,
    if(chosen.line_key is null, taxes.tax_name, null) as tax_name,
    chosen.* exclude (line_key, patterns, in_records)
from chosen
full join taxes on chosen.line_key = taxes.line_key

with lines as (
    select lines.*, prices.tax_name, prices.price_name, prices.per
    from {{ ref('stg_invoice_lines') }} as lines
    left join {{ ref('int_line_prices') }} as prices on lines.line_key = prices.line_key
    where not lines.is_restated
),

deck_words as (
    select vendor, list_distinct(flatten(list({{ naming_words('destination', '[]::varchar[]') }}))) as words
    from (
        select distinct vendor, destination from {{ ref('int_destination_rates') }}
        where vendor in (
            select vendor from lines
            where is_type_guessed
        )
    ) as destinations
    group by vendor
),

-- A line that names only destinations of the deck is for calls, and that is no guess.
named as (
    select
        lines.*,
        lines.is_type_guessed and (lines.is_untyped or lines.line_type = 'usage') and lines.tax_name is null
        and lines.naming_words <> []
        and list_has_all(
            coalesce(deck_words.words, []) || ['interstate', 'intrastate', 'indeterminate', 'mobile'],
            lines.naming_words
        ) as names_destinations
    from lines
    left join deck_words on lines.vendor = deck_words.vendor
)

select
    * exclude (names_destinations, is_untyped, is_restated, unordered_batch_id) replace (
        if(names_destinations, 'usage', line_type) as line_type,
        is_type_guessed and not names_destinations as is_type_guessed
    )
from named

with known_names as (
    select distinct names.*
    from (
        select distinct vendor, direction, naming_words from {{ ref('int_line_bases') }}
        where basis = 'deck' and naming_words <> []
    ) as names
    inner join {{ ref('int_call_classes') }} as classes
        on names.vendor = classes.vendor and names.direction = classes.direction
    where list_has_all(classes.words, names.naming_words)
),

named as (
    select
        lines.*,
        coalesce(known.naming_words, []) as destination_words,
        (lines.basis = 'deck') is true and known.vendor is null
        and not list_has_all(['toll', 'free', 'tollfree'], lines.naming_words) as is_unknown_name
    from {{ ref('int_line_bases') }} as lines
    left join known_names as known
        on lines.vendor = known.vendor and lines.direction = known.direction and lines.naming_words = known.naming_words
),

-- Beside lines that are plainly for calls, a line that names neither calls nor a destination is for something else.
other_services as (
    select line_key
    from named
    qualify
        is_unknown_name and destination is null and not list_has_any(meanings, ['calls', 'inbound_calls'])
        and bool_or(basis = 'deck' and not is_unknown_name) over (partition by vendor, invoice_id)
),

lines as (
    select
        named.* replace (
            if(other_services.line_key is null, named.basis, null) as basis,
            if(other_services.line_key is null, named.per, null) as per,
            other_services.line_key is null and named.is_unknown_name as is_unknown_name
        )
    from named
    left join other_services on named.line_key = other_services.line_key
),

-- The fees that CDRs list are billed inside the usage. They are checked as one more charge on its largest line.
listed_fees as (
    select
        lines.* exclude (quantity, unit_price, price_name, price, per, fee_on, marks, allowed_percent, short_seconds)
        replace ('listed_fees' as basis, usage.fees_amount as amount, false as bills_records, [] as tiers)
    from lines
    inner join {{ ref('int_invoice_usage') }} as usage
        on lines.vendor = usage.vendor and lines.invoice_id = usage.invoice_id
    where usage.fees_amount > 0 and lines.bills_calls
    qualify row_number() over (
        partition by lines.vendor, lines.invoice_id order by lines.amount desc, lines.line_key desc
    ) = 1
)

-- Lines for one thing and period are one charge, even on several invoices, so that our count backs them only once.
-- The lines for calls that name no destination of the deck are one charge, for all the other calls.
select
    case basis
        when 'price_list' then hash(vendor, period_start, period_end, price_name, bills_records, rental_key is null)
        when 'deck' then hash(vendor, period_start, period_end, direction, destination_words)
        when 'inventory' then hash(vendor, period_start, period_end)
        when 'rent' then hash(rental_key)
        when 'listed_fees' then hash(line_key, 'listed_fees')
        else hash(line_key)
    end as charge_key,
    -- The same thing in any period.
    hash(vendor, basis, price_name, direction, destination_words) as item_key,
    *
from (
    select * from lines
    union all by name
    select * from listed_fees
) as lines

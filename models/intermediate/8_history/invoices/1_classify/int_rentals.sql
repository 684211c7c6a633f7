with lines as (
    select
        lines.*,
        invoices.issue_order,
        lines.amount > 0 and row_number() over same_rent > 1 as is_repeat,
        first_value(lines.invoice_id) over same_rent as first_invoice_id
    from {{ ref('int_invoice_lines') }} as lines
    inner join {{ ref('int_invoices') }} as invoices
        on lines.vendor = invoices.vendor and lines.invoice_id = invoices.invoice_id
    where lines.line_type = 'rental' and lines.number is not null and lines.has_period and not invoices.is_replaced
    -- A number may have several kinds of rent, so only a line that is the same in every way is a repeat.
    window same_rent as (
        partition by lines.vendor, lines.number, lines.period_start, lines.period_end, lines.description, lines.amount
        order by invoices.issue_order, lines.line_key
    )
),

rentals as (
    select
        min(line_key) as rental_key,
        vendor,
        invoice_id,
        issue_order,
        number,
        number_e164,
        period_start,
        period_end,
        currency,
        sum(amount) as amount,
        -- A negative line has already corrected a repeat.
        greatest(sum(amount) filter (where is_repeat or amount < 0), 0) as repeated_amount,
        list(line_key order by line_key) as line_keys,
        list(line_key order by line_key) filter (where is_repeat) as repeated_keys,
        min(first_invoice_id) filter (where is_repeat) as first_invoice_id,
        bool_or(is_type_guessed and amount > 0) as is_type_guessed,
        max(cent) as cent,
        arg_min(file, (not is_repeat, line_key)) as file,
        arg_min(line, (not is_repeat, line_key)) as line
    from lines
    group by all
),

-- A spell with no vendor may be with any.
spells as (
    select
        rentals.rental_key,
        held.vendor,
        held.held_from,
        held.held_until,
        held.monthly_rent,
        coalesce(held.vendor, rentals.vendor) = rentals.vendor as is_this_vendor,
        greatest(held.held_from, rentals.period_start) as first_day,
        least(held.held_until, rentals.period_end) as last_day
    from rentals
    inner join {{ ref('int_numbers_held') }} as held on rentals.number = held.number
),

holdings as (
    select
        rental_key,
        min(first_day) filter (where is_this_vendor and first_day <= last_day) as first_day_held,
        max(last_day) filter (where is_this_vendor and first_day <= last_day) as last_day_held,
        min(held_from) filter (where is_this_vendor and first_day <= last_day) as held_since,
        max(monthly_rent) filter (where is_this_vendor and first_day <= last_day) as monthly_rent,
        max(held_until) filter (where is_this_vendor and held_until < first_day) as released_on,
        min(held_from) filter (where is_this_vendor and held_from > last_day) as acquired_on,
        min(vendor) filter (where not is_this_vendor and first_day <= last_day) as other_vendor
    from spells
    group by rental_key
),

inventoried as (
    select list(distinct vendor) as vendors, bool_or(vendor is null) as has_any_vendor
    from {{ ref('int_numbers_held') }}
)

select
    rentals.*,
    holdings.* exclude (rental_key),
    case
        when holdings.first_day_held is not null then 'held'
        when holdings.released_on is not null then 'released'
        when holdings.other_vendor is not null then 'other_vendor'
        when holdings.acquired_on is not null then 'not_yet_held'
        -- Nothing follows from an inventory that leaves this vendor out, or about a line for a block or a trunk.
        when
            rentals.number_e164 is not null
            and (inventoried.has_any_vendor or list_contains(inventoried.vendors, rentals.vendor))
            then 'unknown_number'
        else 'unchecked'
    end as holding
from rentals
cross join inventoried
left join holdings on rentals.rental_key = holdings.rental_key

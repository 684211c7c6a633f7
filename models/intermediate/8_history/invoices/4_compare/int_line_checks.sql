-- Minutes that are too many on one line may be missing from another line, or from the invoice. We sent those calls
-- all the same, so their cost comes off the excess.
with lines as (
    select
        lines.*,
        excesses.* exclude (line_key, charge_key),
        unbilled.minutes as unbilled_minutes,
        {{ part_of('unbilled.amount', 'excesses.count_excess', 'smallest_first') }} as moved_amount
    from {{ ref('int_line_allowances') }} as lines
    inner join {{ ref('int_count_excesses') }} as excesses
        on lines.line_key = excesses.line_key and lines.charge_key = excesses.charge_key
    left join {{ ref('int_unbilled_traffic') }} as unbilled
        on
            lines.basis = 'deck' and lines.vendor = unbilled.vendor
            and lines.period_start = unbilled.period_start and lines.period_end = unbilled.period_end
    window smallest_first as (
        partition by lines.vendor, lines.period_start, lines.period_end, lines.basis
        order by excesses.count_excess, lines.issue_order, lines.line_key
    )
)

-- A line is corrected first for its arithmetic, then for its price, then for its quantity. So each unit of money has
-- one cause.
select
    * exclude (price_excess, count_excess),
    if(over_product >= cent, least(over_product, price_excess), 0)::decimal(38, 8) as arithmetic_error,
    (price_excess - arithmetic_error)::decimal(38, 8) as price_error,
    if(
        moved_amount > 0 and count_excess - moved_amount < cent + tolerated_amount - counted_amount,
        0, count_excess - moved_amount
    )::decimal(38, 8) as quantity_error
from lines

with lines as (
    select
        *,
        'total' in meanings as says_total,
        coalesce(sum(amount) filter (where not says_total) over so_far, 0) as amount_so_far
    from {{ ref('int_standing_lines') }}
    window so_far as (partition by vendor, invoice_id order by line_key)
),

-- A subtotal says so, and is the sum of the lines just before or just after it.
labelled_subtotals as (
    select totals.line_key
    from (
        select *, unnest([amount_so_far - amount, amount_so_far + amount]) as other_end from lines
        where says_total and amount <> 0
    ) as totals
    where
        totals.other_end = 0
        or (totals.vendor, totals.invoice_id, totals.other_end) in (
            select (vendor, invoice_id, amount_so_far) from lines
        )
),

-- Or it is the sum of all the other usage. Two round amounts can add up to a third by chance, so a round subtotal needs
-- three lines. A line with a unit price is a charge of its own.
unlabelled_subtotals as (
    select line_key
    from lines
    where line_type = 'usage' and not says_total
    window usage as (partition by vendor, invoice_id, period_start, period_end)
    qualify
        amount > 0 and unit_price is null and amount * 2 = sum(amount) over usage
        and count(if(amount <> 0, 1, null)) over usage - 1 >= if(amount % 0.5 = 0, 3, 2)
)

select line_key, vendor, invoice_id, 'subtotal' as kind, amount, currency
from lines
where
    line_key in (select line_key from labelled_subtotals)
    or line_key in (select line_key from unlabelled_subtotals)

union all

-- What the vendor owes us is our income. Netting it off changes the payment, but not the cost.
select line_key, vendor, invoice_id, 'set_off' as kind, amount, currency
from lines
where amount < 0 and 'set_off' in meanings and not list_has_any(meanings, ['discount', 'total'])

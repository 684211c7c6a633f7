with credits as (
    select charge_key, -sum(amount) as amount from {{ ref('int_line_charges') }}
    where amount < 0
    group by charge_key
),

errors_on_records as (
    select vendor, invoice_id, sum(amount) as amount
    from (
        select vendor, invoice_id, amount from {{ ref('int_daily_errors') }}
        union all
        select vendor, invoice_id, excess_amount as amount from {{ ref('int_invoice_usage') }}
        union all
        select vendor, invoice_id, amount from {{ ref('int_tolerated_padding') }}
    ) as errors
    group by all
),

-- What a credit gives back, or is already claimed on the CDRs, is not claimed here too.
lines as (
    select
        lines.*,
        prices.price_excess,
        coalesce(credits.amount, 0) + if(lines.bills_records, coalesce(errors.amount, 0), 0) as settled_amount,
        -- A vendor may bill late what it left out of the period before.
        (
            select coalesce(sum(earlier.amount), 0) from {{ ref('int_underbilled_charges') }} as earlier
            where earlier.item_key = lines.item_key and earlier.period_end + 1 = lines.period_start
        ) as late_amount
    from {{ ref('int_line_allowances') }} as lines
    inner join {{ ref('int_price_excesses') }} as prices
        on lines.line_key = prices.line_key and lines.charge_key = prices.charge_key
    left join credits on lines.charge_key = credits.charge_key
    left join errors_on_records as errors on lines.vendor = errors.vendor and lines.invoice_id = errors.invoice_id
),

compared as (
    select
        *,
        charge_amount - late_amount - greatest(settled_amount, sum(price_excess) over (partition by charge_key))
            as net_amount,
        if(
            net_amount - tolerated_amount >= charge_cents
            and coalesce(charge_units + free_units > tolerated_quantity, true),
            net_amount - counted_amount, 0
        ) as charge_excess
    from lines
)

select
    line_key,
    charge_key,
    price_excess - {{ part_of('settled_amount', 'price_excess', 'last_first') }} as price_excess,
    charge_excess,
    {{ part_of('charge_excess', '(amount - compared.price_excess)', 'last_first') }} as count_excess
from compared
window last_first as (partition by charge_key order by issue_order desc, line_key desc)

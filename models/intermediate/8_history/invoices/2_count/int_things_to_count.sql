-- The fees that CDRs list may have several prices, each with its own count.
with priced_lines as (
    select * from {{ ref('int_line_charges') }}
    where per is not null

    union all by name

    select
        * exclude (price_name, per, price, tiers, fee_on, marks, allowed_percent, short_seconds, direction),
        unnest(listed_fee_prices, max_depth := 2) -- noqa: AL03
    from {{ ref('int_line_charges') }}
    where basis = 'listed_fees'
)

select
    hash(charge_key, price_name) as count_key,
    charge_key,
    lines.vendor,
    period_start,
    period_end,
    {{ to_utc('period_start', 'vendors.timezone') }} as begins_at,
    {{ to_utc('(period_end + 1)', 'vendors.timezone') }} as ends_at,
    months,
    basis,
    case
        when per = 'number' then 'inventory'
        when per = 'short_call' then 'records'
        when per = 'shortfall' then 'invoices'
        when regexp_full_match(per, '(inbound_)?(attempt|call|minute)|unanswered_attempt') then 'call_log'
        else 'usage_log'
    end as source,
    per,
    coalesce(lines.direction, if(per like 'inbound%', 'inbound', 'outbound')) as direction,
    marks,
    short_seconds,
    price_name,
    price::decimal(22, 10) as price,
    tiers,
    fee_on,
    allowed_percent,
    max(count_tolerance_percent) as tolerance_percent,
    max(tolerance_ms) as tolerance_ms,
    max(try_cast({{ divided('amount', 'quantity') }} as decimal(18, 10))) filter (where amount > 0) as invoiced_price
from priced_lines as lines
inner join {{ ref('stg_vendors') }} as vendors on lines.vendor = vendors.vendor
group by all

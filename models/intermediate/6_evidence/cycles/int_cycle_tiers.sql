with prices as (
    select
        cycles.vendor,
        cycles.billing_cycle,
        cycles.period_start,
        cycles.period_end,
        terms.starts_on,
        terms.count_tolerance_percent as tolerance_percent,
        unnest(terms.prices, max_depth := 2) -- noqa: AL03
    from {{ ref('int_cycles') }} as cycles
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('cycles') }}
),

-- A price by the minute may be for the calls themselves or be a fee on top of them. Its invoice lines show which.
billed_prices as (
    select lines.vendor, prices.price_name, bool_or(lines.bills_calls) as bills_calls
    from {{ ref('int_invoice_lines') }} as lines
    inner join {{ ref('int_line_prices') }} as prices on lines.line_key = prices.line_key
    where lines.has_period
    group by all
),

tiered as (
    select
        prices.*,
        billed.bills_calls is true as is_billed,
        if(prices.per like 'inbound%', 'inbound', 'outbound') as direction,
        1 as months
    from prices
    left join billed_prices as billed on prices.vendor = billed.vendor and prices.price_name = billed.price_name
    where
        prices.tiers <> [] and prices.per in ('minute', 'call', 'inbound_minute', 'inbound_call')
        and prices.marks is null and prices.in_records is null and billed.bills_calls is not false
),

traffic as (
    select vendor, billing_cycle, direction, sum(seconds) as seconds, sum(calls) as calls, sum(amount) as amount
    from (
        select vendor, billing_cycle, direction, coalesce(expected_amount, 0) + coalesce(unbilled_amount, 0) as amount
        from {{ ref('int_daily_totals') }}

        union all by name

        select cycles.vendor, cycles.billing_cycle, hours.direction, hours.seconds, hours.calls
        from {{ ref('int_hourly_traffic') }} as hours
        inner join {{ ref('int_cycles') }} as cycles
            on hours.vendor = cycles.vendor and hours.vendor_date between cycles.period_start and cycles.period_end
        where hours.is_logged and hours.vendor in (select vendor from tiered)

        union all by name

        -- The tiers are for what the bundles leave.
        select vendor, billing_cycle, 'outbound' as direction, -seconds as seconds, -amount as amount
        from {{ ref('int_bundle_discounts') }}
    ) as parts
    group by all
),

priced as (
    select
        tiered.*,
        traffic.amount as list_amount,
        if(tiered.per like '%minute', {{ divided('traffic.seconds', '60') }}, traffic.calls) as quantity,
        {{ percent_of('quantity', 'tiered.tolerance_percent') }} as leeway,
        {{ times('quantity', 'price') }} as base_amount,
        {{ times('leeway', 'price') }} + 0.01 as leeway_amount,
        {{ cost_of('quantity') }} as tiered_amount,
        count(distinct row(price, tiers, fee_on)) over same_calls as tier_lists,
        min(tiered.starts_on) over same_calls > tiered.period_start as starts_late
    from tiered
    inner join traffic
        on
            tiered.vendor = traffic.vendor and tiered.billing_cycle = traffic.billing_cycle
            and tiered.direction = traffic.direction
    where traffic.calls > 0
    window same_calls as (partition by tiered.vendor, tiered.billing_cycle, tiered.direction)
    qualify row_number() over (same_calls order by tiered_amount desc, tiered.price_name asc) = 1
)

select
    vendor,
    billing_cycle,
    direction,
    -- The deck must price these calls at the price that the tiers start from.
    list_amount <= base_amount + leeway_amount and (is_billed or list_amount >= base_amount - leeway_amount)
        as is_applied,
    if(is_applied, greatest(list_amount - tiered_amount, 0), 0) as amount,
    'The tiers for ' || price_name || case
        when not is_applied then ' start from ' || {{ as_text('price') }} || ', and the deck gives other rates.'
        when tier_lists > 1 or starts_late then ' change within a cycle, or another price has tiers for the same calls.'
        when fee_on = 'all' and len(list_filter(tiers, lambda tier: quantity - tier.above between 0 and leeway)) > 0
            then ' may not apply, because our count is only just above one of them.'
    end as problem
from priced

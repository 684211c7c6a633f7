-- A discount may be in the CDRs, in the usage lines or on a credit line. Wherever it is, the cycle's calls should come
-- to their list price less the discount, once their other errors are taken off.
with invoices as (
    select
        cycles.billing_cycle,
        invoices.*,
        invoices.expected_amount + invoices.unbilled_amount as list_amount,
        if(invoices.has_no_records, {{ percent_of('list_amount', 'invoices.count_tolerance_percent') }}, 0)
            as leeway_amount,
        coalesce(usage.excess_amount + usage.fees_amount + usage.top_up_amount + usage.moved_amount, 0) as other_amount
    from {{ ref('int_invoice_detail') }} as invoices
    inner join {{ ref('int_cycles') }} as cycles
        on invoices.vendor = cycles.vendor and invoices.period_start between cycles.period_start and cycles.period_end
    left join {{ ref('int_invoice_usage') }} as usage
        on invoices.vendor = usage.vendor and invoices.invoice_id = usage.invoice_id
    where invoices.usage_lines > 0 and not invoices.is_replaced
    qualify sum(invoices.discount_amount) over (partition by invoices.vendor, cycles.billing_cycle) > 0
),

-- Without CDRs, a usage line is for our calls only if we counted calls for it.
call_lines as (
    select
        lines.vendor,
        lines.invoice_id,
        lines.amount - coalesce(checks.arithmetic_error + checks.price_error + checks.quantity_error, 0) as amount,
        lines.is_type_guessed or lines.is_unknown_name as is_unclear,
        checks.unpriced_quantity > 0 as is_unpriced
    from {{ ref('int_line_charges') }} as lines
    left join {{ ref('int_line_checks') }} as checks
        on lines.line_key = checks.line_key and lines.charge_key = checks.charge_key
    where lines.bills_calls and lines.basis is distinct from 'listed_fees'
    qualify
        lines.bills_records or lines.amount < 0
        or checks.counted_amount is not null
        and (
            lines.basis = 'deck' or lines.tiers <> []
            or count(*) over (partition by lines.vendor, lines.invoice_id) = 1
        )
),

billed as (
    select
        vendor, invoice_id, sum(amount) as amount,
        bool_or(is_unclear) as is_unclear, bool_or(is_unpriced) as is_unpriced
    from (
        select * from call_lines
        union all by name
        select vendor, invoice_id, -amount as amount from {{ ref('int_daily_errors') }}
        union all by name
        select vendor, invoice_id, -amount as amount from {{ ref('int_tolerated_padding') }}
    ) as amounts
    group by all
),

cycles as (
    select
        invoices.vendor,
        invoices.billing_cycle,
        arg_max(invoices.invoice_id, invoices.issue_order) as invoice_id,
        arg_max(invoices.file, invoices.issue_order) as file,
        arg_max(invoices.line, invoices.issue_order) as line,
        min(invoices.period_start) as period_start,
        max(invoices.period_end) as period_end,
        sum(billed.amount - invoices.other_amount) as billed_amount,
        sum(invoices.list_amount) as list_amount,
        sum(invoices.discount_amount) as discount_amount,
        sum(invoices.usage_tolerance + invoices.leeway_amount) + 0.01 as tolerance,
        max(invoices.over_commitment) as over_commitment,
        bool_or(invoices.has_no_records) as has_no_records,
        bool_or(invoices.has_no_records or invoices.uncharged_records > 0) as lacks_charges,
        min(invoices.shortfall) filter (where not invoices.has_no_records) as records_shortfall,
        bool_or(billed.is_unclear or invoices.may_lack_lines) as is_unclear,
        bool_or(billed.is_unpriced) as is_unpriced
    from invoices
    inner join billed on invoices.vendor = billed.vendor and invoices.invoice_id = billed.invoice_id
    group by all
),

credits as (
    select cycles.vendor, cycles.billing_cycle, -sum(lines.amount) as amount
    from cycles
    inner join {{ ref('int_invoice_lines') }} as lines
        on cycles.vendor = lines.vendor and {{ periods_overlap('cycles', 'lines') }}
    where
        lines.line_type = 'credit' and lines.amount < 0
        and lines.line_key not in (select line_key from {{ ref('int_credit_candidates') }})
    group by all
)

select
    cycles.* replace (cycles.billed_amount - coalesce(credits.amount, 0) as billed_amount),
    -- Below a commitment, a discount would only raise the shortfall.
    least(
        cycles.billed_amount - coalesce(credits.amount, 0) - cycles.list_amount + cycles.discount_amount,
        cycles.discount_amount, cycles.over_commitment
    )::decimal(38, 8) as withheld_amount
from cycles
left join credits on cycles.vendor = credits.vendor and cycles.billing_cycle = credits.billing_cycle
where withheld_amount >= cycles.tolerance

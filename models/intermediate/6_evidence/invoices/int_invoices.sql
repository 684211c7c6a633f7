-- Lines in a currency that the contract gives no rate for cannot be added to the others.
with lines as (
    select
        *,
        currency = first_value(currency) over (
            partition by vendor, invoice_id order by currency <> contract_currency, line_type <> 'usage', line_key
        ) as is_counted,
        string_agg(distinct nullif(currency, contract_currency), ', ' order by nullif(currency, contract_currency))
            over (partition by vendor, invoice_id) as unconverted_currencies
    from {{ ref('int_invoice_lines') }}
),

commitments as (
    select
        lines.vendor,
        lines.invoice_id,
        max(terms.monthly_commitment) as monthly_commitment,
        arg_max(terms.commitment_base, terms.monthly_commitment) as commitment_base
    from lines
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('lines') }}
    where terms.monthly_commitment is not null and lines.has_period and lines.currency = lines.contract_currency
    group by all
),

-- A vendor that has yet to send its first CDRs may be one that never does.
record_feeds as (
    select feeds.vendor, count(batches.batch_id) > 0 as has_delivered
    from {{ ref('stg_feeds') }} as feeds
    left join {{ ref('stg_batches') }} as batches on feeds.feed = batches.feed and batches.status <> 'withdrawn'
    where feeds.kind = 'vendor_cdr'
    group by all
),

invoices as (
    select
        lines.vendor,
        lines.invoice_id,
        lines.currency,
        lines.currency = lines.contract_currency as is_comparable,
        min(lines.unconverted_currencies) as unconverted_currencies,
        min(lines.issued_on) as issued_on,
        -- Rent is billed ahead and credits look back, so the usage lines say which calls an invoice is for.
        coalesce(min(lines.period_start) filter (where lines.bills_calls), min(lines.period_start))
            as period_start,
        coalesce(max(lines.period_end) filter (where lines.bills_calls), max(lines.period_end)) as period_end,
        bool_or(lines.has_period) as has_period,
        sum(lines.amount) as invoiced_amount,
        if(count(distinct lines.stated_currency) = 1, min(lines.stated_currency), null) as stated_currency,
        if(count(distinct lines.stated_currency) = 1, sum(lines.stated_amount), null) as stated_amount,
        coalesce(sum(lines.amount) filter (where lines.bills_calls), 0) as usage_amount,
        count(*) filter (where lines.bills_calls) as usage_lines,
        coalesce(sum(lines.cent) filter (where lines.bills_calls), max(lines.cent)) as usage_tolerance,
        max(lines.exchange_rate) filter (where lines.bills_calls) as usage_exchange_rate,
        count(record_feeds.vendor) = 0
        or not bool_or(record_feeds.has_delivered) and bool_or(lines.bills_calls and lines.quantity is not null)
            as has_no_records,
        any_value(commitments.monthly_commitment) as monthly_commitment,
        any_value(commitments.commitment_base) as commitment_base,
        coalesce(sum(lines.amount) filter (
            where list_contains(commitments.commitment_base, lines.line_type) and not lines.is_shortfall
        ), 0) as committed_amount,
        sum(lines.amount) filter (
            where list_contains(commitments.commitment_base, lines.line_type) and not lines.is_shortfall
            and lines.is_type_guessed and lines.price_name is null and lines.amount > 0
        ) as guessed_amount,
        bool_or(lines.is_shortfall) as bills_shortfall,
        coalesce(-sum(lines.amount) filter (where lines.line_type = 'credit'), 0) as credit_amount,
        bool_or(batches.incomplete_reason is not null or lines.batch_id in (
            select batch_id from {{ ref('stg_rejected_rows') }}
            where not is_harmless
        )) as may_lack_lines,
        arg_min(lines.file, (not lines.bills_calls, lines.line_key)) as file,
        arg_min(lines.line, (not lines.bills_calls, lines.line_key)) as line
    from lines
    inner join {{ ref('stg_batches') }} as batches on lines.batch_id = batches.batch_id
    left join record_feeds on lines.vendor = record_feeds.vendor
    left join commitments on lines.vendor = commitments.vendor and lines.invoice_id = commitments.invoice_id
    where lines.is_counted
    group by lines.vendor, lines.invoice_id, lines.currency, lines.contract_currency
),

credits as (
    select vendor, reference as invoice_id, currency, -sum(amount) as amount
    from lines
    where line_type = 'credit' and reference is not null
    group by all
),

ordered as (
    select
        *,
        row_number() over (
            partition by vendor order by coalesce(issued_on, period_end), usage_amount desc, invoice_id asc
        ) as issue_order
    from invoices
),

terms as (
    select
        invoices.vendor,
        invoices.invoice_id,
        count(distinct terms.starts_on) as sets_of_terms,
        max(terms.count_tolerance_percent) as count_tolerance_percent,
        list_distinct(flatten(list(list_filter(terms.prices, lambda item: item.in_records = 'fees'))))
            as listed_fee_prices,
        min(call_terms.decimals) as call_decimals,
        max(call_terms.tolerance_ms) as tolerance_ms
    from invoices
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('invoices') }}
    inner join {{ ref('stg_terms') }} as call_terms on {{ terms_during('invoices', 'call_terms') }}
    group by all
),

-- An invoice that was credited in full and issued anew does not bill its usage twice.
replaced as (
    select distinct earlier.vendor, earlier.invoice_id
    from ordered as earlier
    inner join credits
        on
            earlier.vendor = credits.vendor and earlier.invoice_id = credits.invoice_id
            and earlier.currency = credits.currency and earlier.usage_amount <= credits.amount
    inner join ordered as later
        on
            earlier.vendor = later.vendor and earlier.issue_order < later.issue_order
            and earlier.period_start = later.period_start and earlier.period_end = later.period_end
    where earlier.usage_lines > 0 and later.usage_lines > 0
)

select
    ordered.* exclude (guessed_amount),
    {{ to_utc('ordered.period_start', 'vendors.timezone') }} as begins_at,
    {{ to_utc('(ordered.period_end + 1)', 'vendors.timezone') }} as ends_at,
    -- What counts towards a commitment may be on several invoices for the period.
    sum(if(replaced.invoice_id is null, ordered.committed_amount, 0)) over same_period
    - ordered.monthly_commitment * {{ months_in('ordered') }} as over_commitment,
    sum(ordered.guessed_amount) over same_period as guessed_committed_amount,
    terms.* exclude (vendor, invoice_id),
    replaced.invoice_id is not null as is_replaced
from ordered
inner join {{ ref('stg_vendors') }} as vendors on ordered.vendor = vendors.vendor
left join terms on ordered.vendor = terms.vendor and ordered.invoice_id = terms.invoice_id
left join replaced on ordered.vendor = replaced.vendor and ordered.invoice_id = replaced.invoice_id
window same_period as (partition by ordered.vendor, ordered.period_start, ordered.period_end)

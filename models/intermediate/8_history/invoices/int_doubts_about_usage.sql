-- Premise: an invoice's usage lines bill these records, and nothing else.
with excesses as (
    select
        usage.vendor,
        usage.invoice_id,
        usage.issue_order,
        usage.excess_amount,
        usage.tolerance,
        usage.overlaps_invoice_id,
        usage.own_calls_amount,
        usage.fees_amount,
        invoices.usage_amount,
        {{ smallest_coin('invoices.currency') }} as coin,
        invoices.period_start,
        invoices.period_end,
        invoices.begins_at,
        invoices.ends_at,
        invoices.over_commitment,
        detail.* exclude (vendor, invoice_id)
    from {{ ref('int_invoice_usage') }} as usage
    inner join {{ ref('int_invoices') }} as invoices
        on usage.vendor = invoices.vendor and usage.invoice_id = invoices.invoice_id
    inner join {{ ref('int_invoice_detail') }} as detail
        on usage.vendor = detail.vendor and usage.invoice_id = detail.invoice_id
    where usage.excess_amount > 0
),

with_records_missing as (
    select vendor, invoice_id, 'missing_records' as doubt_type, shortfall as seen
    from excesses
    where shortfall is not null
),

-- Our calls that the records lack are already allowed for. If they are most of the difference, more may be missing.
with_unlisted_calls as (
    select
        vendor,
        invoice_id,
        'missing_records' as doubt_type,
        'Our log has calls worth ' || {{ as_text('round(unbilled_amount, 2)') }} || ' that the vendor''s records lack'
            as seen
    from excesses
    where shortfall is null and own_calls_amount >= 4 * excess_amount
),

with_negative_charges as (
    select vendor, invoice_id, 'negative_charges' as doubt_type, 'The records add up to less than nothing' as seen
    from excesses
    where negative_amount > 0
),

-- Many calls seldom come to a round amount, unless the line's own quantity and price do.
with_round_usage as (
    select
        vendor,
        invoice_id,
        'commitment' as doubt_type,
        'Usage is invoiced at just ' || {{ as_text('usage_amount') }} as seen
    from excesses
    where
        vendor_records >= 50 and usage_amount % (500 * coin) = 0 and over_commitment is null
        and (vendor, invoice_id) not in (
            select (vendor, invoice_id) from {{ ref('int_invoice_lines') }}
            where bills_calls and quantity > 1 and abs({{ times('quantity', 'unit_price') }} - amount) < coin
        )
),

with_undercharges as (
    select
        vendor,
        invoice_id,
        'undercharged_records' as doubt_type,
        'The records show '
        || {{ as_text('round(undercharged_amount, 2)') }}
        || ' less than the contract gives' as seen,
        undercharged_amount + tolerance as doubted_amount
    from excesses
    where undercharged_amount >= 0.5 * excess_amount
),

-- Without charges on the records, the whole claim rests on our deck and terms.
unpriced as (
    select
        excesses.vendor,
        excesses.invoice_id,
        'unpriced_records' as doubt_type,
        'The records give no charges, and ' || case
            when excesses.lacks_terms then 'a rate, increment or rounding is not stated'
            when excesses.excess_amount > 0.25 * excesses.records_amount and excesses.vendor_records >= 20
                then 'the invoice is over a quarter more than our deck gives'
            when excesses.vendor in (
                select vendor from {{ ref('int_feed_doubts') }}
                where doubt_type in ('unread_deck', 'refused_rate')
                union all
                select vendor from {{ ref('int_destination_rates') }}
                where deck_doubt_type is not null
            ) then 'a deck is unclear or was not read in full'
        end as seen
    from excesses
    where excesses.uncharged_records > 0 and seen is not null
),

with_inbound_records as (
    select vendor from {{ ref('int_daily_totals') }}
    where direction = 'inbound' and vendor_records > 0
),

-- Of several lines, one is just the difference, or another is just the records. Or it is no more than the difference,
-- and is not plainly for calls of a kind that the records have. A line that repeats another is no other service, and
-- nor are calls of a period that is invoiced already.
other_lines as (
    select
        excesses.vendor,
        excesses.invoice_id,
        'other_line' as doubt_type,
        {{ wording_of("coalesce(lines.description, '')") }} as trait,
        'The line "' || coalesce(lines.description, '') || '" may bill something that is not in the records' as seen,
        lines.amount + excesses.tolerance as doubted_amount
    from excesses
    inner join {{ ref('int_invoice_lines') }} as lines
        on excesses.vendor = lines.vendor and excesses.invoice_id = lines.invoice_id and lines.bills_calls
    qualify
        list_contains(lines.meanings, 'other_service')
        or count(*) over (partition by lines.vendor, lines.invoice_id) > 1
        and count(*) over (partition by lines.vendor, lines.invoice_id, lines.description, lines.amount) = 1
        and lines.amount > 0
        and (excesses.overlaps_invoice_id is null or not list_contains(lines.meanings, 'calls'))
        and (
            abs(lines.amount - excesses.excess_amount) < excesses.tolerance
            or abs(lines.amount - excesses.records_amount) >= excesses.tolerance
            and bool_or(abs(lines.amount - excesses.records_amount) < excesses.tolerance)
                over (partition by lines.vendor, lines.invoice_id)
            or lines.amount < excesses.excess_amount
            and if(
                list_contains(lines.meanings, 'inbound_calls'),
                excesses.vendor not in (select vendor from with_inbound_records),
                not list_contains(lines.meanings, 'calls')
            )
        )
),

hours as (
    select
        excesses.*,
        hours.hour_start,
        hours.charge,
        if(excesses.fees_amount > 0, 0, hours.fees) as fees,
        hours.corrected_charge,
        hours.hour_start >= excesses.begins_at and hours.hour_start < excesses.ends_at as is_in_period
    from {{ ref('int_hourly_rows') }} as hours
    inner join excesses
        on
            hours.vendor = excesses.vendor
            and hours.hour_start between excesses.begins_at - interval 2 day and excesses.ends_at + interval 1 day
),

beside_the_charges as (
    select
        vendor,
        invoice_id,
        unnest(['listed_fees', 'corrected_records']) as doubt_type,
        unnest([
            'The records list fees of ' || {{ as_text('sum(fees)') }} || ' beside their charges',
            'Records charged at ' || {{ as_text('sum(corrected_charge)') }} || ' came again with other figures'
        ]) as seen,
        unnest([nullif(sum(fees), 0) + tolerance, nullif(sum(corrected_charge), 0) + tolerance]) as doubted_amount
    from hours
    where is_in_period
    group by vendor, invoice_id, tolerance
),

-- The same period in another time zone has just the invoice's amount.
in_another_zone as (
    select
        vendor,
        invoice_id,
        'period_edge' as doubt_type,
        'The records add up to the invoice if its period is moved by ' || shift_h || ' hours' as seen
    from hours
    cross join (select unnest(range(-14, 15)) as shift_h) as shifts
    group by vendor, invoice_id, shift_h, excess_amount, tolerance
    having
        abs(
            sum(charge) filter (
                where hour_start - to_hours(shift_h) >= begins_at and hour_start - to_hours(shift_h) < ends_at
            )
            - sum(charge) filter (where is_in_period) - excess_amount
        ) < tolerance
),

-- No running balance reaches back before the first invoice.
after_uninvoiced_days as (
    select
        excesses.vendor,
        excesses.invoice_id,
        'period_edge' as doubt_type,
        'Records from just before its period are on no invoice that is loaded' as seen,
        sum(totals.billed_amount) + any_value(excesses.tolerance) as doubted_amount
    from excesses
    inner join {{ ref('int_daily_totals') }} as totals
        on
            excesses.vendor = totals.vendor and totals.stated_invoice_id is null
            and totals.vendor_date between excesses.period_start - 2 and excesses.period_start - 1
    anti join {{ ref('int_invoice_days') }} as invoiced
        on totals.vendor = invoiced.vendor and totals.vendor_date = invoiced.vendor_date
    group by all
    having sum(totals.billed_amount) >= 0.5 * any_value(excesses.excess_amount)
),

before_a_shortfall as (
    select
        excesses.vendor,
        excesses.invoice_id,
        'later_invoice_short' as doubt_type,
        'Invoice ' || arg_min(later.invoice_id, later.issue_order) || ' is short of its records' as seen,
        sum(later.uninvoiced_amount - least(later.moved_amount, 0) + later.tolerance) as doubted_amount
    from excesses
    inner join {{ ref('int_invoice_usage') }} as later
        on excesses.vendor = later.vendor and excesses.issue_order < later.issue_order
    where later.uninvoiced_amount > 0 or later.moved_amount < 0
    group by all
),

credited as (
    select
        credits.vendor,
        credits.invoice_id,
        'already_credited' as doubt_type,
        credits.invoice_id as trait,
        credits.seen,
        credits.amount + credits.coin as doubted_amount
    from {{ ref('int_loose_credits') }} as credits
    inner join excesses on credits.vendor = excesses.vendor and credits.invoice_id = excesses.invoice_id
    where credits.names_invoice or abs(credits.amount - excesses.excess_amount) < credits.coin
)

select * from with_records_missing -- noqa: AM07
union all by name
select * from with_unlisted_calls
union all by name
select * from with_negative_charges
union all by name
select * from with_round_usage
union all by name
select * from with_undercharges
union all by name
select * from unpriced
union all by name
select * from other_lines
union all by name
select * from beside_the_charges
where doubted_amount is not null
union all by name
select * from in_another_zone
union all by name
select * from after_uninvoiced_days
union all by name
select * from before_a_shortfall
union all by name
select * from credited

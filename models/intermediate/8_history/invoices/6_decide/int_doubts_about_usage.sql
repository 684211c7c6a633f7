{% set widest_zone_h = 14 %}
{% set late_days = 62 %}  {# Calls of this many days before a period may have been carried forward to its invoice. #}
{% set telling_share = 0.5 %}  {# A fact matters if it could explain this much of the excess. #}
{% set unlisted_ratio = 4 %}  {# If our calls with no CDR are worth this many times the excess, more may be missing. #}

with excesses as (
    select
        claims.claim_key,
        usage.*,
        invoices.period_start,
        invoices.period_end,
        invoices.begins_at,
        invoices.ends_at,
        detail.* exclude (vendor, invoice_id)
    from {{ ref('int_invoice_claims') }} as claims
    inner join {{ ref('int_invoice_usage') }} as usage
        on claims.vendor = usage.vendor and claims.invoice_id = usage.invoice_id
    inner join {{ ref('int_invoices') }} as invoices
        on usage.vendor = invoices.vendor and usage.invoice_id = invoices.invoice_id
    inner join {{ ref('int_invoice_detail') }} as detail
        on usage.vendor = detail.vendor and usage.invoice_id = detail.invoice_id
    where claims.is_over_records
),

missing_records as (
    select
        claim_key,
        'missing_records' as doubt_type,
        'Its usage is ' || {{ as_text('round(excess_amount, 2)') }} || ' more than the CDRs and our calls explain. '
        || case
            when shortfall is not null then shortfall
            when own_calls_amount >= {{ unlisted_ratio }} * excess_amount
                then 'Our log has calls worth ' || {{ as_text('round(unbilled_amount, 2)') }} || ' that have no CDR'
        end as seen
    from excesses
),

-- Without charges in the CDRs, the whole claim rests on our deck and terms.
unknown_prices as (
    select
        excesses.claim_key,
        'price_unknown' as doubt_type,
        'The CDRs give no charges. ' || case
            when excesses.lacks_terms then 'A rate, increment or rounding is not stated'
            when decks.seen is not null then decks.seen
            when excesses.vendor in (
                select vendor from {{ ref('int_destination_rates') }}
                where deck_doubt_type is not null
            ) then 'The deck gives no date, or more than one rate, for some prefixes'
        end as seen
    from excesses
    left join {{ ref('int_unread_decks') }} as decks
        on excesses.vendor = decks.vendor and excesses.invoice_id = decks.invoice_id
    where excesses.uncharged_records > 0
),

usage_lines as (
    select
        excesses.*,
        lines.amount,
        lines.description,
        lines.meanings,
        lines.is_type_guessed,
        abs(lines.amount - excesses.records_amount) < excesses.tolerance as equals_records,
        bool_or(equals_records) over invoice as one_equals_records,
        -- A line that repeats another is no other service, and nor are calls of a period that is already invoiced.
        count(*) over invoice > 1
        and count(*) over (partition by excesses.claim_key, lines.description, lines.amount) = 1
        and (excesses.overlaps_invoice_id is null or 'calls' not in lines.meanings) as may_be_another_service,
        if(
            'inbound_calls' in lines.meanings,
            excesses.vendor in (
                select vendor from {{ ref('int_daily_totals') }}
                where direction = 'inbound' and vendor_records > 0
            ),
            'calls' in lines.meanings
        ) as names_listed_calls
    from excesses
    inner join {{ ref('int_invoice_lines') }} as lines
        on excesses.vendor = lines.vendor and excesses.invoice_id = lines.invoice_id and lines.bills_calls
    window invoice as (partition by excesses.claim_key)
),

unclear_lines as (
    select
        claim_key,
        'line_unclear' as doubt_type,
        'The line "' || coalesce(description, '') || '" ' || case
            when is_type_guessed then 'is usage only by our guess from its words'
            when 'other_service' in meanings then 'names a service that is in no CDR'
            when not may_be_another_service then null
            when abs(amount - excess_amount) < tolerance then 'equals the difference from the CDRs'
            when one_equals_records and not equals_records then 'is beside a line that equals the CDRs'
            when amount < excess_amount and not names_listed_calls then 'names no kind of call that the CDRs have'
        end as seen,
        amount + tolerance as doubted_amount
    from usage_lines
    where amount > 0
),

-- With a stated tax and no line for it, the usage may include the tax.
included_taxes as (
    select
        excesses.claim_key,
        'line_unclear' as doubt_type,
        'It has no tax line, and its usage equals the CDRs with the stated tax' as seen,
        max({{ percent_of('excesses.records_amount', 'terms.tax_percent') }}) as tax_amount
    from excesses
    inner join (
        select *, list_sum(list_transform(taxes, lambda tax: tax.percent)) as tax_percent
        from {{ ref('stg_invoice_terms') }}
    ) as terms on {{ terms_during('excesses') }}
    where
        terms.tax_percent > 0 and (excesses.vendor, excesses.invoice_id) not in (
            select (vendor, invoice_id) from {{ ref('int_invoice_lines') }}
            where tax_name is not null
        )
    group by excesses.claim_key
    having abs(tax_amount - any_value(excesses.excess_amount)) < any_value(excesses.tolerance)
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
            and hours.hour_start between excesses.begins_at - interval 1 day and excesses.ends_at + interval 1 day
),

other_amounts as (
    select
        claim_key,
        'records_differ' as doubt_type,
        unnest([
            'The CDRs list fees of ' || {{ as_text('nullif(sum(fees), 0)') }} || ' beside their charges',
            'CDRs worth ' || {{ as_text('nullif(sum(corrected_charge), 0)') }} || ' came again with other figures'
        ]) as seen,
        unnest([sum(fees) + tolerance, sum(corrected_charge) + tolerance]) as doubted_amount
    from hours
    where is_in_period
    group by claim_key, tolerance

    union all

    select
        claim_key,
        'records_differ' as doubt_type,
        if(
            negative_amount > 0, 'The charges in the CDRs add up to a negative amount',
            'The CDRs show ' || {{ as_text('round(undercharged_amount, 2)') }} || ' less than the contract gives'
        ) as seen,
        if(negative_amount > 0, null, undercharged_amount + tolerance) as doubted_amount
    from excesses
    where negative_amount > 0 or undercharged_amount >= {{ telling_share }} * excess_amount
),

period_edges as (
    select
        excesses.claim_key,
        'It equals the CDRs of the period before, from ' || other.first_day || ' to ' || other.last_day as seen,
        null as doubted_amount
    from excesses
    inner join {{ ref('int_other_periods') }} as other
        on excesses.vendor = other.vendor and excesses.invoice_id = other.invoice_id
    where other.is_period_before

    union all

    select
        claim_key,
        'The CDRs add up to the invoice if its period is moved by ' || shift_h || ' hours' as seen,
        null as doubted_amount
    from hours
    cross join (select unnest(generate_series(-{{ widest_zone_h }}, {{ widest_zone_h }})) as shift_h) as shifts
    group by claim_key, shift_h, excess_amount, tolerance
    having
        abs(
            sum(charge) filter (
                where hour_start - to_hours(shift_h) >= begins_at and hour_start - to_hours(shift_h) < ends_at
            )
            - sum(charge) filter (where is_in_period) - excess_amount
        ) < tolerance

    union all

    select
        excesses.claim_key,
        'CDRs from before its period are on no invoice that is loaded' as seen,
        sum(totals.billed_amount) + any_value(excesses.tolerance) as doubted_amount
    from excesses
    inner join {{ ref('int_daily_totals') }} as totals
        on
            excesses.vendor = totals.vendor and totals.stated_invoice_id is null
            and totals.vendor_date between excesses.period_start - {{ late_days }} and excesses.period_start - 1
    anti join {{ ref('int_invoice_days') }} as invoiced
        on totals.vendor = invoiced.vendor and totals.vendor_date = invoiced.vendor_date
    group by all
    having sum(totals.billed_amount) >= {{ telling_share }} * any_value(excesses.excess_amount)

    union all

    select
        excesses.claim_key,
        'The later invoice ' || arg_min(later.invoice_id, later.issue_order) || ' bills less than its CDRs' as seen,
        sum(later.uninvoiced_amount - least(later.moved_amount, 0) + later.tolerance) as doubted_amount
    from excesses
    inner join {{ ref('int_invoice_usage') }} as later
        on excesses.vendor = later.vendor and excesses.issue_order < later.issue_order
    where later.uninvoiced_amount > 0 or later.moved_amount < 0
    group by all
),

doubts as (
    select * from unclear_lines
    union all by name
    select * exclude (tax_amount) from included_taxes
    union all by name
    select * from missing_records
    union all by name
    select * from unknown_prices
    union all by name
    select * from other_amounts
    union all by name
    select *, 'period_edge' as doubt_type from period_edges
)

select * from doubts
where seen is not null

{% set widest_zone_h = 14 %}
{% set late_days = 62 %}  {# Calls of this many days before a period may have been carried forward to its invoice. #}
{% set telling_share = 0.5 %}  {# A fact matters if it could explain this much of the excess. #}
{% set unlisted_ratio = 4 %}  {# If our calls with no CDR are worth this many times the excess, more may be missing. #}

with excesses as (
    select claims.claim_key, usage.*
    from {{ ref('int_invoice_claims') }} as claims
    inner join {{ ref('int_invoice_usage') }} as usage
        on claims.vendor = usage.vendor and claims.invoice_id = usage.invoice_id
    where claims.is_over_records
),

unclear_lines as (
    select
        excesses.claim_key,
        'line_unclear' as doubt_type,
        lines.amount + excesses.tolerance as doubted_amount,
        'The line "' || coalesce(lines.description, '') || '" ' || case
            when lines.amount <= 0 then null
            when lines.is_type_guessed then 'is usage only by our guess from its words'
            when 'other_service' in lines.meanings then 'names a service that is in no CDR'
            -- A line that repeats another is no other service, and nor are calls of a period that is already invoiced.
            when
                count(*) over invoice = 1 or count(*) over twins > 1
                or excesses.overlaps_invoice_id is not null and 'calls' in lines.meanings then null
            when abs(lines.amount - excesses.excess_amount) < excesses.tolerance
                then 'equals the difference from the CDRs'
            when
                abs(lines.amount - excesses.records_amount) >= excesses.tolerance
                and min(abs(lines.amount - excesses.records_amount)) over invoice < excesses.tolerance
                then 'is beside a line that equals the CDRs'
            when
                lines.amount < excesses.excess_amount
                and not if('inbound_calls' in lines.meanings, excesses.vendor in (
                    select vendor from {{ ref('int_daily_totals') }}
                    where direction = 'inbound' and vendor_records > 0
                ), 'calls' in lines.meanings)
                then 'names no kind of call that the CDRs have'
        end as seen
    from excesses
    inner join {{ ref('int_invoice_lines') }} as lines
        on excesses.vendor = lines.vendor and excesses.invoice_id = lines.invoice_id and lines.bills_calls
    window
        invoice as (partition by excesses.claim_key),
        twins as (partition by excesses.claim_key, lines.description, lines.amount)
    qualify seen is not null
),

-- With a stated tax and no line for it, the usage may include the tax.
included_taxes as (
    select excesses.claim_key, max(list_sum(list_transform(terms.taxes, lambda tax: tax.percent))) as percent
    from excesses
    inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('excesses') }}
    anti join {{ ref('int_invoice_lines') }} as lines
        on excesses.vendor = lines.vendor and excesses.invoice_id = lines.invoice_id and lines.tax_name is not null
    group by excesses.claim_key
),

-- The CDRs of the period, as it would be in each time zone.
shifted as (
    select
        excesses.claim_key,
        shifts.shift_h,
        sum(hours.fees) filter (where excesses.fees_amount = 0) as fees,
        sum(hours.corrected_charge) as corrected_charge,
        abs(
            sum(hours.charge) - max(if(shifts.shift_h = 0, sum(hours.charge), null)) over same_claim
            - any_value(excesses.excess_amount)
        ) < any_value(excesses.tolerance) as equals_invoice
    from {{ ref('int_hourly_rows') }} as hours
    inner join excesses
        on
            hours.vendor = excesses.vendor
            and hours.hour_start between excesses.begins_at - interval 1 day and excesses.ends_at + interval 1 day
    cross join (select unnest(generate_series(-{{ widest_zone_h }}, {{ widest_zone_h }})) as shift_h) as shifts
    where
        hours.hour_start - to_hours(shifts.shift_h) >= excesses.begins_at
        and hours.hour_start - to_hours(shifts.shift_h) < excesses.ends_at
    group by excesses.claim_key, shifts.shift_h
    window same_claim as (partition by excesses.claim_key)
),

hours as (
    select
        claim_key,
        nullif(max(fees) filter (where shift_h = 0), 0) as fees,
        nullif(max(corrected_charge) filter (where shift_h = 0), 0) as corrected_charge,
        min(shift_h::varchar) filter (where equals_invoice) as shift_h
    from shifted
    group by claim_key
),

uninvoiced_before as (
    select excesses.claim_key, sum(totals.billed_amount) as amount
    from excesses
    inner join {{ ref('int_daily_totals') }} as totals
        on
            excesses.vendor = totals.vendor and totals.stated_invoice_id is null
            and totals.vendor_date between excesses.period_start - {{ late_days }} and excesses.period_start - 1
    anti join {{ ref('int_invoice_days') }} as invoiced
        on totals.vendor = invoiced.vendor and totals.vendor_date = invoiced.vendor_date
    group by all
),

short_invoices as (
    select
        excesses.claim_key,
        arg_min(later.invoice_id, later.issue_order) as first_id,
        sum(later.uninvoiced_amount - least(later.moved_amount, 0) + later.tolerance) as amount
    from excesses
    inner join {{ ref('int_invoice_usage') }} as later
        on excesses.vendor = later.vendor and excesses.issue_order < later.issue_order
    where later.uninvoiced_amount > 0 or later.moved_amount < 0
    group by all
),

listed as (
    select
        excesses.claim_key,
        'Its usage is ' || {{ as_text('round(excess_amount, 2)') }} as excess_words,
        [
            ('missing_records', null, excess_words || ' more than the CDRs and our calls explain. ' || case
                when shortfall is not null then shortfall
                when own_calls_amount >= {{ unlisted_ratio }} * excess_amount
                    then 'Our log has calls worth ' || {{ as_text('round(unbilled_amount, 2)') }} || ' that have no CDR'
            end),
            -- Without charges in the CDRs, the whole claim rests on our deck and terms.
            ('price_unknown', null, 'The CDRs give no charges. ' || case
                when uncharged_records = 0 then null
                when lacks_terms then 'A rate, increment or rounding is not stated'
                when decks.seen is not null then decks.seen
                when excesses.vendor in (
                    select vendor from {{ ref('int_destination_rates') }}
                    where deck_doubt_type is not null
                ) then 'The deck gives no date, or more than one rate, for some prefixes'
            end),
            ('line_unclear', null, case
                when abs({{ percent_of('records_amount', 'taxes.percent') }} - excess_amount) < tolerance
                    then 'It has no tax line, and its usage equals the CDRs with the stated tax'
            end),
            (
                'records_differ', hours.fees + tolerance,
                'The CDRs list fees of ' || {{ as_text('hours.fees') }} || ' beside their charges'
            ),
            (
                'records_differ', hours.corrected_charge + tolerance,
                'CDRs worth ' || {{ as_text('hours.corrected_charge') }} || ' came again with other figures'
            ),
            ('records_differ', if(negative_amount > 0, null, undercharged_amount + tolerance), case
                when negative_amount > 0 then 'The charges in the CDRs add up to a negative amount'
                when undercharged_amount >= {{ telling_share }} * excess_amount
                    then
                        'The CDRs show ' || {{ as_text('round(undercharged_amount, 2)') }}
                        || ' less than the contract gives'
            end),
            ('period_edge', null, 'It equals the CDRs of the period before, from ' || first_day || ' to ' || last_day),
            ('period_edge', null, 'The CDRs add up to the invoice if its period is moved by ' || shift_h || ' hours'),
            ('period_edge', earlier.amount + tolerance, case
                when earlier.amount >= {{ telling_share }} * excess_amount
                    then 'CDRs from before its period are on no invoice that is loaded'
            end),
            ('period_edge', later.amount, 'The later invoice ' || later.first_id || ' bills less than its CDRs')
        ] as doubts
    from excesses
    left join {{ ref('int_unread_decks') }} as decks
        on excesses.vendor = decks.vendor and excesses.invoice_id = decks.invoice_id
    left join {{ ref('int_other_periods') }} as other
        on excesses.vendor = other.vendor and excesses.invoice_id = other.invoice_id and other.is_period_before
    left join included_taxes as taxes on excesses.claim_key = taxes.claim_key
    left join hours on excesses.claim_key = hours.claim_key
    left join uninvoiced_before as earlier on excesses.claim_key = earlier.claim_key
    left join short_invoices as later on excesses.claim_key = later.claim_key
)

{{ listed_doubts('listed') }}
union all
select * from unclear_lines

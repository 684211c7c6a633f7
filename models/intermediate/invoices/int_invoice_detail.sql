with days as (
    select vendor, vendor_date, stated_invoice_id, vendor_records, billed_amount, expected_amount, unbilled_amount
    from {{ ref('int_daily_totals') }}
    union all by name
    select * from {{ ref('int_daily_billing') }}
),

summed as (
    select
        days.vendor,
        coalesce(days.stated_invoice_id, invoice_days.invoice_id) as invoice_id,
        sum(days.vendor_records)::bigint as vendor_records,
        sum(days.billed_amount) as billed_amount,
        sum(days.expected_amount) as expected_amount,
        sum(days.unbilled_amount) as unbilled_amount,
        sum(days.undercharged_amount) as undercharged_amount,
        sum(days.reversal_balance) as reversal_balance,
        sum(days.uncharged_records)::bigint as uncharged_records,
        sum(days.repriced_amount) as repriced_amount,
        sum(days.repriced_without_terms) > 0 as lacks_terms,
        sum(days.repriced_shorter) > 0 as rests_on_our_logs,
        sum(days.repriced_in_doubt) > 0 as rests_on_a_pairing
    from days
    left join {{ ref('int_invoice_days') }} as invoice_days
        on days.vendor = invoice_days.vendor and days.vendor_date = invoice_days.vendor_date
    group by all
)

select
    invoices.vendor,
    invoices.invoice_id,
    coalesce(summed.vendor_records, 0) as vendor_records,
    coalesce(summed.uncharged_records, 0) as uncharged_records,
    if(summed.uncharged_records > 0, summed.billed_amount, coalesce(summed.billed_amount, 0)) as cdr_amount,
    -- A record that gives no charge is worth what the contract allows for it.
    coalesce(summed.billed_amount, 0) + coalesce(summed.repriced_amount, 0) as records_amount,
    coalesce(summed.expected_amount, 0) as expected_amount,
    coalesce(summed.undercharged_amount, 0) as undercharged_amount,
    coalesce(summed.reversal_balance, 0) as reversal_balance,
    -- Until the vendor's records are all here, our own priced calls stand in for the missing ones.
    if(shortfalls.shortfall is null, 0, coalesce(summed.unbilled_amount, 0)) as own_traffic_amount,
    shortfalls.shortfall,
    case
        when shortfalls.shortfall is not null then 'detail_incomplete'
        when summed.lacks_terms then 'term_not_stated'
        when summed.rests_on_our_logs and shortfalls.log_gap is not null then 'logs_incomplete'
        when summed.rests_on_a_pairing then 'ambiguous_match'
    end as hold_reason,
    case hold_reason
        when 'detail_incomplete' then shortfalls.shortfall
        when 'term_not_stated' then 'The records give no charges, and a rate, increment or rounding is not stated'
        when 'logs_incomplete' then shortfalls.log_gap
        when 'ambiguous_match' then 'The records give no charges, and another pairing may raise what they are worth'
    end as hold_detail
from {{ ref('int_invoices') }} as invoices
left join summed on invoices.vendor = summed.vendor and invoices.invoice_id = summed.invoice_id
left join {{ ref('int_invoice_shortfalls') }} as shortfalls
    on invoices.vendor = shortfalls.vendor and invoices.invoice_id = shortfalls.invoice_id
where invoices.is_comparable

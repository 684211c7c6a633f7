select
    invoices.vendor,
    invoices.invoice_id,
    max(terms.count_tolerance_percent) as count_tolerance_percent,
    list_distinct(flatten(list(list_filter(terms.prices, lambda item: item.in_records = 'fees')))) as listed_fee_prices,
    min(call_terms.decimals) as call_decimals,
    max(call_terms.tolerance_ms) as tolerance_ms
from {{ ref('int_invoices') }} as invoices
inner join {{ ref('stg_invoice_terms') }} as terms on {{ terms_during('invoices') }}
inner join {{ ref('stg_terms') }} as call_terms on {{ terms_during('invoices', 'call_terms') }}
group by all

with errors as (
    select * from {{ ref('int_usage_errors') }}
    union all by name
    select * from {{ ref('int_rent_errors') }}
    union all by name
    select * from {{ ref('int_short_call_errors') }}
    union all by name
    select * from {{ ref('int_tax_errors') }}
)

select
    errors.*,
    {{ cycle_start('invoices.period_start', 'vendors.cycle_start_day') }} as billing_cycle
from errors
inner join {{ ref('int_invoices') }} as invoices
    on errors.vendor = invoices.vendor and errors.invoice_id = invoices.invoice_id
inner join {{ ref('stg_vendors') }} as vendors on errors.vendor = vendors.vendor

{% set twin_key = 'hash(vendor, vendor_record_id, vendor_connected_at, callee_e164, billed_amount)' %}

with overcharges as (
    select *, {{ twin_key }} as twin_key from ({{ with_invoice(ref('int_overcharges')) }}) as invoiced
),

-- Two equal records can pair with calls on either side of midnight. Their errors must still get different ids.
across_midnight as (
    select {{ twin_key }} as twin_key, min(day) as first_day
    from {{ ref('int_overcharges', days='nearby') }}
    group by all
    having min(day) < max(day)
)

select
    overcharges.* exclude (twin_key),
    pools.* exclude (vendor, day),
    if(across_midnight.first_day < overcharges.day, 1000000 * (1 + (overcharges.day - date '1970-01-01') % 3), 0)
        as first_twin
from overcharges
inner join {{ ref('int_pools') }} as pools on overcharges.vendor = pools.vendor and overcharges.day = pools.day
left join across_midnight on overcharges.twin_key = across_midnight.twin_key
left join {{ ref('int_implying_invoices') }} as implying
    on overcharges.vendor = implying.vendor and overcharges.invoice_id = implying.invoice_id
-- A record with no charge overcharges only if an invoice comes to more than the calls are worth.
where overcharges.is_charge_implied is not true or implying.invoice_id is not null

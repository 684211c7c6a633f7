{% set last_digits = 7 %}  {# These find a number in a rejected row, however the row writes it. #}

with claims as (
    select claims.claim_key, claims.error_type, claims.error_subtype, rentals.*
    from {{ ref('int_invoice_claims') }} as claims
    inner join {{ ref('int_rentals') }} as rentals on claims.rental_key = rentals.rental_key
),

rejected_numbers as (
    select right(regexp_replace(cell, '\D', '', 'g'), {{ last_digits }}) as last_digits, min(file) as file
    from (
        select batches.file, unnest(regexp_split_to_array(rejected.raw_text, '[,;|\t"]|  ')) as cell
        from {{ ref('stg_rejected_rows') }} as rejected
        inner join {{ ref('stg_batches') }} as batches on rejected.batch_id = batches.batch_id
        where batches.kind = 'inventory' and not rejected.is_harmless
    ) as cells
    group by all
),

last_rents as (
    select
        vendor,
        number,
        max(period_end) as billed_until,
        max(max(period_end)) over (partition by vendor) as vendor_until
    from {{ ref('int_rentals') }}
    group by vendor, number
)

select claims.claim_key, 'count_incomplete' as doubt_type, limits.seen
from claims
inner join {{ ref('int_inventory_limits') }} as limits
    on claims.vendor = limits.vendor and claims.period_end < limits.ends_before
where
    claims.error_type = 'rental_not_held'
    and (limits.kind = 'file' or limits.kind in ('numbers', 'history') and claims.holding = 'unknown_number')

union all

select
    claims.claim_key,
    'count_incomplete' as doubt_type,
    'A row for ' || claims.number || ' in the inventory ' || rejected.file || ' was rejected' as seen
from claims
inner join rejected_numbers as rejected on right(claims.number, {{ last_digits }}) = rejected.last_digits
where claims.error_type = 'rental_not_held'

union all

-- The vendor has stopped billing the number, so we may have released it before the inventory was made.
select
    claims.claim_key,
    'count_incomplete' as doubt_type,
    claims.number || ' is not in our inventory, and its rent ends on ' || last_rents.billed_until as seen
from claims
inner join last_rents on claims.vendor = last_rents.vendor and claims.number = last_rents.number
where
    claims.holding = 'unknown_number' and last_rents.billed_until < last_rents.vendor_until
    and not exists (
        select 1 from {{ ref('int_numbers_held') }} as held
        where held.held_until is not null and coalesce(held.vendor, claims.vendor) = claims.vendor
    )

union all

select
    claim_key,
    if(is_type_guessed, 'line_unclear', 'price_unknown') as doubt_type,
    if(
        is_type_guessed, 'The line for ' || number || ' does not say that it is rent',
        'The inventory gives no monthly_rent for ' || number || ', so its line may be prorated already'
    ) as seen
from claims
where is_type_guessed or error_subtype = 'not_prorated' and monthly_rent is null

{% set last_digits = 7 %}  {# These find a number in a rejected row, however the row writes it. #}

with claims as (
    select claims.claim_key, claims.error_type = 'rental_not_held' as is_not_ours, claims.error_subtype, rentals.*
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

-- The vendor has stopped billing these numbers. If our inventory lists no released numbers, they may have been ours.
ended_rents as (
    select rentals.vendor, rentals.number, max(rentals.period_end) as last_day
    from {{ ref('int_rentals') }} as rentals
    anti join {{ ref('int_numbers_held') }} as held
        on held.held_until is not null and coalesce(held.vendor, rentals.vendor) = rentals.vendor
    group by rentals.vendor, rentals.number
    qualify last_day < max(last_day) over (partition by rentals.vendor)
),

listed as (
    select
        claims.claim_key,
        [
            ('count_incomplete', null, (
                select min(limits.seen) from {{ ref('int_inventory_limits') }} as limits
                where
                    is_not_ours and claims.vendor = limits.vendor and claims.period_end < limits.ends_before
                    and (limits.kind = 'file' or limits.kind <> 'rows' and claims.holding = 'unknown_number')
            )),
            (
                'count_incomplete', null,
                'A row for ' || claims.number || ' in the inventory ' || rejected.file || ' was rejected'
            ),
            ('count_incomplete', null, ended.number || ' is not in our inventory, and its rent ends on ' || last_day),
            (if(is_type_guessed, 'line_unclear', 'price_unknown'), null, case
                when is_type_guessed then 'The line for ' || claims.number || ' does not say that it is rent'
                when error_subtype = 'not_prorated' and monthly_rent is null
                    then
                        'The inventory gives no monthly_rent for ' || claims.number
                        || ', so its line may be prorated already'
            end)
        ] as doubts
    from claims
    left join rejected_numbers as rejected
        on claims.is_not_ours and right(claims.number, {{ last_digits }}) = rejected.last_digits
    left join ended_rents as ended
        on claims.holding = 'unknown_number' and claims.vendor = ended.vendor and claims.number = ended.number
)

{{ listed_doubts('listed') }}

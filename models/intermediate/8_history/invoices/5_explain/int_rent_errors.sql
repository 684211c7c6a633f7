with overpriced as (
    select rental_key, sum(arithmetic_error + price_error) as amount from {{ ref('int_line_checks') }}
    group by rental_key
),

rentals as (
    select rentals.*, coalesce(overpriced.amount, 0) as overpriced_amount
    from {{ ref('int_rentals') }} as rentals
    left join overpriced on rentals.rental_key = overpriced.rental_key
    where rentals.amount > 0
),

not_held as (
    select
        *,
        'rental_not_held' as error_type,
        holding as error_subtype,
        amount as error_amount,
        case holding
            when 'released' then 'We held it until ' || released_on
            when 'other_vendor' then 'We held it with another vendor'
            when 'not_yet_held' then 'We hold it only from ' || acquired_on
            else 'It is not in our inventory'
        end as reason
    from rentals
    where holding not in ('held', 'unchecked')
),

repeated as (
    select
        *,
        'duplicate_charge' as error_type,
        'rent' as error_subtype,
        repeated_amount as error_amount,
        'The same rent is already invoiced' as reason
    from rentals
    where holding in ('held', 'unchecked') and repeated_amount > 0
),

-- A vendor may have prorated the line already, so the days held are priced from our own figure for the rent.
part_months as (
    select
        *,
        amount - repeated_amount - overpriced_amount as net_amount,
        last_day_held - first_day_held + 1 as days_held,
        period_end - period_start + 1 as days_billed,
        greatest(
            {{ share_of('net_amount', 'days_held', 'days_billed') }},
            {{ share_of('monthly_rent', 'days_held', '(period_start + interval 1 month)::date - period_start') }}
        ) as allowed_amount
    from rentals
    where
        holding = 'held' and (first_day_held > period_start or last_day_held < period_end)
        and (
            select bool_and(terms.is_rent_prorated) from {{ ref('stg_invoice_terms') }} as terms
            where {{ terms_during('rentals') }}
        )
),

not_prorated as (
    select
        *,
        'rental_not_held' as error_type,
        'not_prorated' as error_subtype,
        net_amount - {{ in_cents('allowed_amount') }} as error_amount,
        'We held it for ' || days_held || ' of those ' || days_billed || ' days, and the contract prorates' as reason
    from part_months
    where net_amount - allowed_amount >= coin
),

errors as (
    select * from not_held
    union all by name
    select * from repeated
    union all by name
    select * from not_prorated
)

select
    vendor,
    invoice_id,
    rental_key as line_key,
    rental_key,
    'rental' as line_type,
    error_type,
    error_subtype,
    error_amount as amount,
    currency,
    -- Two equal lines may be two circuits under one number, unless the other lines already pay the inventory's rent.
    case
        when error_type = 'duplicate_charge'
            then (errors.amount - repeated_amount >= monthly_rent * {{ months_in('errors') }}) is not true
        else holding not in ('held', 'unchecked')
    end as rests_on_logs,
    if(error_type = 'duplicate_charge', 'Our inventory does not show that only one is due', null) as caveat,
    if(error_type = 'duplicate_charge', first_invoice_id, null) as first_invoice_id,
    period_end as rests_until,
    'Rent for ' || number || ' from ' || period_start || ' to ' || period_end || '. ' || reason || '.' as explanation,
    {{ joined_sentences(
        "'The invoice bills ' || " ~ as_text('errors.amount') ~ " || ' of rent for ' || number", 'reason'
    ) }} as evidence,
    file,
    line,
    concat_ws(' ', invoice_id, number, period_start, period_end) as subject
from errors

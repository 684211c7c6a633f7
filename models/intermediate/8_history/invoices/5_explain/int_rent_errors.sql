with overpriced as (
    select rental_key, sum(arithmetic_error + price_error) as amount from {{ ref('int_line_checks') }}
    group by rental_key
),

-- A vendor may have prorated the line already, so the days are priced from our own figure for the rent.
rentals as (
    select
        rentals.*,
        holding not in ('held', 'unchecked') as is_not_ours,
        rentals.amount - repeated_amount - coalesce(overpriced.amount, 0) as net_amount,
        last_day_held - first_day_held + 1 as days_held,
        period_end - period_start + 1 as days_billed,
        days_held < days_billed and (
            select bool_and(terms.is_rent_prorated) from {{ ref('stg_invoice_terms') }} as terms
            where {{ terms_during('rentals') }}
        ) as is_prorated,
        greatest(
            {{ share_of('net_amount', 'days_held', 'days_billed') }},
            {{ share_of('monthly_rent', 'days_held', '(period_start + interval 1 month)::date - period_start') }}
        ) as allowed_amount,
        {{ in_cents('allowed_amount') }} as due_amount
    from {{ ref('int_rentals') }} as rentals
    left join overpriced on rentals.rental_key = overpriced.rental_key
    where rentals.amount > 0 and (is_not_ours or repeated_amount > 0 or days_held < days_billed)
),

errors as (
    select
        *,
        unnest([ -- noqa: AL03
            ('rental_not_held', holding, if(is_not_ours, amount, 0), case holding
                when 'released' then 'We had the number only until ' || released_on
                when 'other_vendor' then 'We had the number with another vendor'
                when 'not_yet_held' then 'We have the number only from ' || acquired_on
                else 'The number is not in our inventory'
            end),
            ('duplicate_charge', 'rent', if(is_not_ours, 0, repeated_amount), 'The same rent is already invoiced'),
            (
                'rental_not_held', 'not_prorated',
                if(is_prorated and net_amount - allowed_amount >= cent, net_amount - due_amount, 0),
                'We had the number for ' || days_held || ' of those ' || days_billed || ' days, and rent is prorated'
            )
        ]::struct(
            error_type varchar, error_subtype varchar, error_amount decimal(38, 8), reason varchar
        )[], recursive := true)
    from rentals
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
        else is_not_ours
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
where error_amount > 0

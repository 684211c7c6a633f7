with held as (
    select
        held.*,
        vendors.currency,
        coalesce(held.held_from, date '1900-01-01') as first_day,
        coalesce(held.held_until, date '9999-12-31') as last_day
    from {{ ref('int_numbers_held') }} as held
    left join {{ ref('stg_vendors') }} as vendors on held.vendor = vendors.vendor
),

latest_spells as (
    select
        *,
        min(first_day) over (partition by number) as ours_since
    from held
    qualify row_number() over (partition by number order by last_day desc, first_day desc, vendor asc, account asc) = 1
),

latest_rents as (
    select
        number,
        vendor,
        currency,
        {{ share_of('amount', '1', 'greatest(round((period_end - period_start + 1) / 30.4), 1)') }} as monthly_amount
    from {{ ref('int_rentals') }}
    where holding = 'held' and amount > 0
    qualify row_number() over (partition by number order by period_start desc, amount desc, rental_key asc) = 1
),

-- The last 30 days for which we have logs, whatever today is.
recent_days as (
    select min(vendor_date) as first_day, max(vendor_date) as last_day, count(*) as days
    from (
        select distinct vendor_date from {{ ref('int_daily_totals') }}
        where own_calls > 0
        order by vendor_date desc limit 30
    )
),

-- A number that is new, or already given back, is no saving.
rented_idle as (
    select
        spells.number,
        coalesce(rents.vendor, spells.vendor) as vendor,
        'rented_idle' as gap_type,
        coalesce(rents.monthly_amount, spells.monthly_rent) as amount,
        coalesce(rents.currency, spells.currency) as currency,
        recent_days.first_day as first_date,
        recent_days.last_day as last_date,
        'No call from or to it in our last ' || {{ counted('recent_days.days', 'day') }} || ' of logs.'
        || coalesce(' Its last was on ' || traffic.last_call_on || '.', '') as explanation,
        spells.file,
        spells.line
    from latest_spells as spells
    cross join recent_days
    left join latest_rents as rents on spells.number = rents.number
    left join {{ ref('int_number_traffic') }} as traffic on spells.number_e164 = traffic.number_e164
    where
        spells.number_e164 is not null and not spells.is_dropped
        and coalesce(rents.monthly_amount, spells.monthly_rent) > 0
        and spells.ours_since <= recent_days.first_day and spells.last_day > recent_days.last_day
        and (traffic.last_call_on >= recent_days.first_day) is not true
),

traffic_after_release as (
    select
        held.number,
        held.vendor,
        'traffic_after_release' as gap_type,
        held.monthly_rent as amount,
        held.currency,
        traffic.first_after_release as first_date,
        traffic.last_after_release as last_date,
        {{ counted('traffic.calls_after_release', 'call') }} || ' from or to it after its release on '
        || held.held_until || '.' as explanation,
        held.file,
        held.line
    from held
    inner join {{ ref('int_number_traffic') }} as traffic
        on held.number_e164 = traffic.number_e164 and held.held_until < traffic.first_after_release
    qualify row_number() over (
        partition by held.number order by held.held_until desc, held.vendor asc, held.account asc
    ) = 1
),

-- One holder's last day may be the next one's first.
overlapping_holders as (
    select
        later.number,
        later.vendor,
        'overlapping_holders' as gap_type,
        later.monthly_rent as amount,
        later.currency,
        later.held_from as first_date,
        least(later.held_until, earlier.held_until) as last_date,
        'Held by ' || concat_ws(' with ', later.account, later.vendor) || ' and, at the same time, by '
        || concat_ws(' with ', earlier.account, earlier.vendor) || ' (line ' || earlier.line || ' of ' || earlier.file
        || ').' as explanation,
        later.file,
        later.line
    from held as later
    inner join held as earlier on later.number = earlier.number and later.first_day < earlier.last_day
    where
        (earlier.first_day, earlier.vendor, earlier.account) < (later.first_day, later.vendor, later.account)
        and (later.vendor <> earlier.vendor or later.account <> earlier.account)
    qualify row_number() over (
        partition by later.number, later.vendor order by later.first_day desc, explanation asc
    ) = 1
),

gaps as (
    select * from {{ ref('int_rent_gaps') }}
    union all by name
    select * from rented_idle
    union all by name
    select * from traffic_after_release
    union all by name
    select * from overlapping_holders
),

-- Rent that is billed twice is a second rent, unless another gap is about that same invoice line.
marked as (
    select
        *,
        gap_type = 'billed_twice' and count(*) over (partition by number, vendor, file, line) = 1 as is_second_rent
    from gaps
)

select
    gaps.number,
    gaps.vendor,
    gaps.gap_type,
    -- The rent is shown once, on the most serious gap.
    if(
        row_number() over (
            partition by gaps.number, gaps.vendor, gaps.is_second_rent
            order by
                gaps.amount is null,
                list_position(['billed_not_held', 'held_not_billed', 'rented_idle'], gaps.gap_type), gaps.gap_type
        ) = 1 or gaps.amount is null,
        gaps.amount, 0
    )::decimal(38, 8) as amount,
    gaps.currency,
    latest_spells.account,
    gaps.first_date,
    gaps.last_date,
    gaps.explanation,
    gaps.file,
    gaps.line
from marked as gaps
left join latest_spells on gaps.number = latest_spells.number

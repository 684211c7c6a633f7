{{ config(materialized='ephemeral') }}

with rentals as (
    select
        *,
        greatest(round((period_end - period_start + 1) / 30.4), 1)::integer as months,
        {{ share_of('amount', '1', 'months') }} as monthly_amount
    from {{ ref('int_rentals') }}
    where amount > 0
),

held as (
    select * from {{ ref('int_numbers_held') }}
),

-- The last period for which a vendor listed its numbers. A small extra invoice is no such list.
listings as (
    select vendor, period_start, period_end, count(distinct number) as numbers
    from {{ ref('int_rentals') }}
    group by vendor, period_start, period_end
    qualify numbers * 2 >= max(numbers) over (partition by vendor)
),

latest_listings as (
    select vendor, period_start, period_end from listings
    qualify row_number() over (partition by vendor order by period_start desc, period_end desc) = 1
),

dropped_numbers as (
    select number from held
    group by number
    having bool_or(is_dropped) and not bool_or(held_until is null and not is_dropped)
),

billed_not_held as (
    select
        rentals.*,
        'billed_not_held' as gap_type,
        'Invoice ' || invoice_id || ' bills rent for it, but ' || case holding
            when 'released' then 'we had the number only until ' || released_on || '.'
            when 'other_vendor' then 'we have the number with ' || other_vendor || '.'
            when 'not_yet_held' then 'we have the number only from ' || acquired_on || '.'
            when 'held'
                then 'our latest inventory leaves it out. Nothing is claimed until you list the day of its release.'
            else 'it is not in our inventory.'
        end as explanation
    from rentals
    left join latest_listings as latest on rentals.vendor = latest.vendor and {{ periods_overlap('rentals', 'latest') }}
    where
        holding not in ('held', 'unchecked')
        or holding = 'held' and latest.vendor is not null and number in (select number from dropped_numbers)
),

billed_twice_by_one as (
    select
        * replace ({{ share_of('repeated_amount', '1', 'months') }} as monthly_amount),
        'billed_twice' as gap_type,
        'Invoice ' || invoice_id || ' repeats its rent.' as explanation
    from rentals
    where repeated_amount > 0
),

with_two_vendors as (
    select * from rentals
    qualify min(vendor) over (partition by number) <> max(vendor) over (partition by number)
),

-- In the month of a port both vendors bill, each for its own part. Otherwise the gap goes to the one that
-- does not hold the number, or else to the one that came to it first.
billed_twice_by_two as (
    select
        rentals.*,
        'billed_twice' as gap_type,
        'Invoice ' || rentals.invoice_id || ' bills rent for it, and so does ' || other.vendor || '.' as explanation
    from with_two_vendors as rentals
    inner join with_two_vendors as other
        on
            rentals.number = other.number and rentals.vendor <> other.vendor
            and {{ periods_overlap('rentals', 'other') }}
    where
        (rentals.holding = 'held', rentals.first_day_held, rentals.vendor)
        < (other.holding = 'held', other.first_day_held, other.vendor)
        and (rentals.last_day_held <= other.first_day_held or other.last_day_held <= rentals.first_day_held) is not true
),

-- A number with no vendor is looked for in the last period that all vendors have listed.
listings_by_vendor as (
    select * from latest_listings
    union all
    select null as vendor, period_start, period_end from latest_listings
    qualify row_number() over (order by period_start, period_end) = 1
),

-- A number that was held for only part of the period may be billed later, or not at all.
unbilled as (
    select
        held.number,
        held.vendor,
        'held_not_billed' as gap_type,
        held.monthly_rent as monthly_amount,
        vendors.currency,
        listing.period_start,
        listing.period_end,
        'We have the number, but no invoice has rent for it from ' || listing.period_start || ' to '
        || listing.period_end || '. It may be billed late, or be disconnected.' as explanation,
        held.file,
        held.line
    from held
    inner join listings_by_vendor as listing on held.vendor is not distinct from listing.vendor
    left join {{ ref('stg_vendors') }} as vendors on held.vendor = vendors.vendor
    anti join {{ ref('int_rentals') }} as lines
        on
            held.number = lines.number and coalesce(held.vendor, lines.vendor) = lines.vendor
            and {{ periods_overlap('listing', 'lines') }}
    where
        not held.is_dropped and held.monthly_rent is distinct from 0
        and (held.held_from > listing.period_start or held.held_until < listing.period_end) is not true
),

gaps as (
    select * from billed_not_held
    union all by name
    select * from billed_twice_by_one
    union all by name
    select * from billed_twice_by_two
    union all by name
    select * from unbilled
)

select
    number,
    vendor,
    gap_type,
    monthly_amount as amount,
    currency,
    min(period_start) over gap as first_date,
    max(period_end) over gap as last_date,
    explanation,
    file,
    line
from gaps
window gap as (partition by number, vendor, gap_type)
qualify row_number() over (gap order by period_start desc, monthly_amount desc, explanation asc, file asc, line asc) = 1

-- Only a vendor's last 31 days of traffic are compared, so this step does not grow with history.
with recent_days as (
    select vendor, day
    from {{ ref('int_daily_totals') }}
    where direction = 'outbound' and answered_calls > 0 and vendor is not null
    group by vendor, day
    qualify row_number() over (partition by vendor order by day desc) <= 31
),

sampled as (
    select days.vendor, days.day, days.destination, unnest(days.sampled_calls) as sampled_call
    from {{ ref('int_destination_days') }} as days
    semi join recent_days on days.vendor = recent_days.vendor and days.day = recent_days.day
),

calls as materialized (
    select
        vendor,
        day,
        destination,
        sampled_call.*,
        row_number() over (order by vendor, day, sampled_call) as call_number
    from sampled
),

prefixes as (
    select call_number, rated_at, left(callee_e164::varchar, unnest(range(1, 16))) as prefix
    from calls
),

longest as (
    select
        prefixes.call_number,
        rates.vendor,
        arg_max(rates.rate_key, (length(rates.prefix), rates.effective_from)) as rate_key
    from prefixes
    inner join {{ ref('int_rates') }} as rates
        on
            prefixes.prefix = rates.prefix and rates.direction = 'outbound'
            and prefixes.rated_at >= rates.effective_from and prefixes.rated_at < rates.effective_to
    group by all
),

-- A call is priced on its own vendor's deck too, from the same talk time, so that like is set against like.
offered as (
    select
        calls.*,
        vendors.vendor as deck_vendor,
        {{ to_wall_time('calls.rated_at', 'vendors.timezone') }}::date as deck_date
    from calls
    cross join {{ ref('stg_vendors') }} as vendors
),

-- A term that nobody stated is taken at its finest, as in int_calls_priced.
with_terms as (
    select
        offered.*,
        coalesce(rates.first_increment_s, terms.first_increment_s) is not null
        and terms.decimals is not null as has_terms,
        coalesce(rates.first_increment_s, terms.first_increment_s, 1) as first_increment_s,
        coalesce(rates.next_increment_s, terms.next_increment_s, 1) as next_increment_s,
        coalesce(terms.decimals, 8) as decimals,
        coalesce(terms.rounding, if(terms.decimals is null, 'up', 'half_up')) as rounding,
        rates.first_rate_units,
        rates.fee_units,
        {{ rate_for('offered.jurisdiction', 'rates') }} as rate_units
    from offered
    left join {{ ref('stg_terms') }} as terms
        on
            offered.deck_vendor = terms.vendor
            and offered.deck_date >= terms.starts_on and offered.deck_date < terms.ends_before
    left join longest on offered.call_number = longest.call_number and offered.deck_vendor = longest.vendor
    left join {{ ref('int_rates') }} as rates on longest.rate_key = rates.rate_key
),

timed as (
    select *, {{ billable_seconds('greatest(talk_ms, 1)', 'first_increment_s', 'next_increment_s') }} as seconds
    from with_terms
)

select
    call_number,
    vendor,
    day,
    destination,
    weight,
    deck_vendor,
    has_terms,
    {{ rounded_charge(charge_ticks('seconds')) }} as amount
from timed

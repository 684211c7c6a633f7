-- A sample of our calls, each once for every vendor's tariff.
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

-- Every vendor's calls are priced on the decks of the 30 that carry most, and on its own.
decks as (
    select decks.vendor, row_number() over (order by count(sampled.day) desc, decks.vendor asc) <= 30 as is_for_all
    from (select distinct vendor from {{ ref('int_prefix_lengths') }}) as decks
    left join sampled on decks.vendor = sampled.vendor
    group by decks.vendor
),

-- The sample is drawn again, down to 8,000 of a vendor's calls, and to about 200,000 prices in all. The calls that
-- stand only for themselves are the most expensive, and are thinned separately.
thinning as (
    select
        sampled.vendor,
        sampled_call.weight > 1 as is_drawn,
        200000 // count(distinct sampled.vendor) over () // (1 + any_value(compared.decks)) as share,
        1 + count(*) // greatest(if(is_drawn, least(share, 8000), share), 50) as one_in
    from sampled
    cross join (select count(*) filter (where is_for_all) as decks from decks) as compared
    group by sampled.vendor, is_drawn
),

calls as materialized (
    select
        sampled.vendor,
        day,
        destination,
        sampled_call.* exclude (weight),
        sampled_call.weight * one_in as weight,
        row_number() over (order by sampled.vendor, day, sampled_call) as call_number
    from sampled
    inner join thinning on sampled.vendor = thinning.vendor and (sampled_call.weight > 1) = thinning.is_drawn
    where hash(sampled_call) % one_in::ubigint = 0
),

offers as (
    select carriers.vendor, decks.vendor as deck_vendor
    from (select distinct vendor from calls) as carriers
    inner join decks on decks.is_for_all or carriers.vendor = decks.vendor
),

-- A call is priced on its own vendor's tariff too, from the same talk time, so that like is set against like.
offered as not materialized (
    select
        calls.*,
        offers.deck_vendor as tariff,
        calls.rated_at as stamped_at,
        calls.talk_ms as longest_ms,
        'outbound' as direction,
        null::varchar as callee_text,
        null::varchar as trunk,
        null::json as own_extra,
        null::json as vendor_extra
    from calls
    inner join offers on calls.vendor = offers.vendor
),

days as (
    select distinct tariff as vendor, stamped_at::date + unnest([0, 1]) as day from offered
),

calendar as materialized (
    {{ vendor_calendar('days') }}
),

classed as (
    {{ with_rate_class('offered', 'calendar') }}
)

select call_number, vendor, day, destination, weight, callee_e164, talk_ms, tariff, class, class_key
from classed

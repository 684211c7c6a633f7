{{ config(materialized='partitioned') }}

with calls as (
    select
        calls.*,
        coalesce(calls.vendor_connected_at, calls.own_answered_at, calls.own_initiated_at) as connected_at
    from {{ ref('int_calls_priced') }} as calls
    semi join {{ ref('stg_bundle_targets') }} as targets on calls.vendor = targets.vendor
    where
        calls.direction = 'outbound' and coalesce(calls.billed_amount, 0) >= 0
        and (calls.billed_seconds > 0 or calls.own_outcome = 'answered')
),

codes as (
    select * from {{ ref('int_destination_codes') }}
    where vendor in (
        select vendor from {{ ref('stg_bundle_targets') }}
        where destination is not null
    )
),

prefix_lengths as (
    select distinct vendor, length(prefix) as digits
    from (
        select vendor, prefix from {{ ref('stg_bundle_targets') }}
        union all
        select vendor, prefix from codes
    ) as known
    where prefix is not null
),

prefixes as (
    select
        calls.row_key, calls.vendor, calls.vendor_date, calls.connected_at,
        left(calls.callee_e164::varchar, lengths.digits) as prefix
    from calls
    inner join prefix_lengths as lengths on calls.vendor = lengths.vendor
),

-- A call is named by its row of the deck, and by its longest prefix in the code lists.
names as (
    select row_key, vendor, vendor_date, {{ plain_name('destination') }} as name, 2 as closeness from calls

    union all

    select prefixes.row_key, prefixes.vendor, prefixes.vendor_date, codes.name, 1 as closeness
    from prefixes
    inner join codes on prefixes.vendor = codes.vendor and prefixes.prefix = codes.prefix
    where prefixes.connected_at >= codes.effective_from and prefixes.connected_at < codes.effective_to
    qualify rank() over (partition by prefixes.row_key order by length(codes.prefix) desc) = 1
),

-- A name wins over a prefix, and a longer prefix over a shorter one.
bundles as (
    select
        found.row_key,
        arg_max(targets.bundle_name, (found.is_name, found.closeness, targets.bundle_name)) as bundle_name
    from (
        select row_key, vendor, vendor_date, name as target, true as is_name, closeness from names
        union all
        select row_key, vendor, vendor_date, prefix as target, false as is_name, length(prefix) as closeness
        from prefixes
    ) as found
    inner join {{ ref('stg_bundle_targets') }} as targets
        on found.vendor = targets.vendor and found.target = coalesce(targets.destination, targets.prefix)
    where found.vendor_date >= targets.starts_on and found.vendor_date < targets.ends_before
    group by found.row_key
),

bundled as (
    select
        calls.*,
        bundles.bundle_name,
        {{ rate_of(last_place_units('coalesce(terms.decimals, 8)')) }} as last_place,
        {{ share_of(rate_of('calls.rate_units'), 'calls.expected_seconds', '60') }} as time_amount,
        {{ billable_seconds(
            'calls.own_talk_ms', 'coalesce(terms.first_increment_s, 1)', 'coalesce(terms.next_increment_s, 1)'
        ) }} as logged_seconds
    from calls
    inner join bundles on calls.row_key = bundles.row_key
    inner join {{ ref('stg_terms') }} as terms
        on
            calls.vendor = terms.vendor
            and calls.vendor_date >= terms.starts_on and calls.vendor_date < terms.ends_before
)

select
    vendor,
    day,
    vendor_date,
    billing_cycle,
    bundle_name,
    connected_at,
    -- Every second that the vendor bills uses up the bundle. Some vendors show only the seconds that they charge for.
    greatest(
        billed_seconds, expected_seconds,
        if(expected_seconds * 1000 < own_talk_ms - {{ var('same_length_ms') }}, logged_seconds, 0)
    )::integer as seconds,
    -- A bundle pays for time. A connect fee, a minimum charge or a surcharge is still due.
    coalesce(
        if(expected_amount - time_amount <= last_place, expected_amount, time_amount), 0
    )::decimal(18, 8) as amount
from bundled
where seconds > 0

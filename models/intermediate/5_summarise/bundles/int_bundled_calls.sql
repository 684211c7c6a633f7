{{ config(materialized='partitioned') }}

-- One row of targets for each vendor and period, so that a call meets all of them in one lookup.
with targets as (
    select
        vendor,
        starts_on,
        ends_before,
        map_from_entries(list((prefix, bundle_name) order by prefix) filter (where prefix is not null)) as by_prefix,
        map_from_entries(list((destination, bundle_name) order by destination) filter (where prefix is null))
            as by_destination,
        list_reverse_sort(list(distinct length(prefix)) filter (where prefix is not null)) as prefix_lengths
    from {{ ref('stg_bundle_targets') }}
    group by all
),

calls as (
    select
        calls.*,
        -- A destination's name wins over a prefix, and a longer prefix over a shorter one.
        coalesce(
            targets.by_destination[lower(calls.destination)],
            list_any_value(list_transform(
                targets.prefix_lengths, lambda digits: targets.by_prefix[left(calls.callee_e164::varchar, digits)]
            ))
        ) as bundle_name,
        {{ rate_of(last_place_units('coalesce(terms.decimals, 8)')) }} as last_place,
        {{ share_of(rate_of('calls.rate_units'), 'calls.expected_seconds', '60') }} as time_amount,
        {{ billable_seconds(
            'calls.own_talk_ms', 'coalesce(terms.first_increment_s, 1)', 'coalesce(terms.next_increment_s, 1)'
        ) }} as logged_seconds
    from {{ ref('int_calls_priced') }} as calls
    inner join targets
        on
            calls.vendor = targets.vendor
            and calls.vendor_date >= targets.starts_on and calls.vendor_date < targets.ends_before
    inner join {{ ref('stg_terms') }} as terms
        on calls.vendor = terms.vendor and calls.vendor_date >= terms.starts_on and calls.vendor_date < terms.ends_before
    where calls.direction = 'outbound' and coalesce(calls.billed_amount, 0) >= 0
)

select
    vendor,
    day,
    vendor_date,
    billing_cycle,
    bundle_name,
    coalesce(vendor_connected_at, own_answered_at, own_initiated_at) as connected_at,
    -- Every second that the vendor bills uses up the bundle. Some vendors show only the seconds that they charge for.
    greatest(
        billed_seconds, expected_seconds,
        if(expected_seconds * 1000 < own_talk_ms - {{ var('same_length_ms') }}, logged_seconds, 0)
    )::integer as seconds,
    -- A bundle pays for time. A connect fee, a minimum charge or a surcharge is still due.
    coalesce(
        if(expected_amount - time_amount <= last_place, expected_amount, time_amount), 0
    )::decimal(18, 8) as amount
from calls
where bundle_name is not null and seconds > 0

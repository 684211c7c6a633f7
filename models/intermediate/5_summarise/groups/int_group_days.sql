{{ config(materialized='partitioned') }}
{% set outcome = 'vendor, day, is_busy, our_call, is_overcharged, seconds_difference, price' %}

-- A busy day is its own evidence, so it needs only the groups that have an overcharge on that day.
with days as (
    select vendor, day, sum(vendor_records) >= {{ var('busy_day_cdrs') }} as is_busy
    from {{ ref('int_daily_totals') }}
    group by all
),

differing as (
    select caller_e164, callee_e164 from {{ ref('int_overcharge_attributes') }}
    union all
    select caller_e164, callee_e164 from {{ ref('int_calls_priced') }}
    where billed_amount < expected_amount
),

-- A pattern needs at least two calls that differ. So on a busy day, only numbers with two such calls are counted.
callers as (
    select caller_e164 from differing
    group by all
    having count(*) > 1
),

callees as (
    select callee_e164 from differing
    group by all
    having count(*) > 1
),

calls as (
    select
        calls.* replace (
            if(not days.is_busy or calls.caller_e164 in (select caller_e164 from callers), calls.caller_e164, null)
                as caller_e164,
            if(not days.is_busy or calls.callee_e164 in (select callee_e164 from callees), calls.callee_e164, null)
                as callee_e164
        ),
        days.is_busy
    from {{ ref('int_call_attributes') }} as calls
    inner join days on calls.vendor = days.vendor and calls.day = days.day
),

-- Counting comes before naming, so that millions of calls are read once and never multiplied by their groups.
counted as (
    select
        {{ outcome }},
        direction, jurisdiction, origin, called_area, prefix,
        hour_start, length_s, own_status, trunk, own_feed, vendor_feed, own_extra, vendor_extra,
        callee_e164, callee_text, caller_e164,
        count(*) as calls,
        min(began_at) as first_at,
        max(began_at) as last_at
    from calls
    group by grouping sets ( -- noqa: PRS
        ({{ outcome }}, direction, jurisdiction, origin, called_area, prefix),
        ({{ outcome }}, hour_start, length_s, own_status, trunk, own_feed, vendor_feed, own_extra, vendor_extra),
        ({{ outcome }}, callee_e164, callee_text, caller_e164)
    )
),

grouped as (
    {{ in_groups(
        'counted', outcome ~ ', calls.calls, first_at, last_at', ref('int_destination_prefixes')
    ) }}
)

select
    vendor,
    day,
    group_key,
    kind,
    phrase,
    value,
    sum(if(our_call <> 'unanswered', calls, 0))::integer as cdrs,
    sum(if(seconds_difference = 'unlogged', calls, 0))::integer as cdrs_unlogged,
    sum(if(seconds_difference = 'repeated', calls, 0))::integer as cdrs_repeated,
    sum(if(our_call = 'unanswered', calls, 0))::integer as attempts,
    sum(if(seconds_difference = 'unanswered', calls, 0))::integer as attempts_billed,
    sum(if(our_call = 'answered', calls, 0))::integer as pairs,
    sum(if(seconds_difference = 'seconds', calls, 0))::integer as pairs_too_long,
    sum(if(price is not null, calls, 0))::integer as prices,
    sum(if(price = 'higher', calls, 0))::integer as prices_higher,
    sum(if(price = 'lower', calls, 0))::integer as prices_lower,
    min(if(price = 'agrees', first_at, null)) as first_agreed_at,
    max(if(price = 'agrees', last_at, null)) as last_agreed_at
from grouped
group by vendor, day, is_busy, group_key, kind, phrase, value
having not is_busy or kind = 'all' or bool_or(is_overcharged)

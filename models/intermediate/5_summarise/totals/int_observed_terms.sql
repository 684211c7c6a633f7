{{ config(materialized='partitioned') }}

with samples as (
    select
        *,
        if(has_increments, first_increment_s || '/' || next_increment_s, null) as increments
    from {{ ref('int_record_samples') }}
),

days as (
    select
        vendor,
        day,
        count(*) as sampled_records,
        count(stated_seconds + talk_ms) as timed_records,
        count(is_at_contract_rate) as priced_records,
        count(*) filter (where is_at_contract_rate) as records_at_contract_rate,
        string_agg(distinct increments, ', ' order by increments) as contract_increments,
        max(decimals) as contract_decimals,
        max(rounding) as contract_rounding,
        string_agg(distinct deck_file, ', ' order by deck_file) as contract_deck
    from samples
    group by vendor, day
),

-- The contract's increments can differ by destination, so they are tried as one candidate, which has no name.
increments_tried as (
    select samples.*, other.first_s, other.next_s, other.first_s || '/' || other.next_s as candidate
    from samples
    cross join (
        select first_s, next_s from {{ ref('common_increments') }}
        union all
        select 1 as first_s, 1 as next_s
    ) as other
    union all
    select *, first_increment_s as first_s, next_increment_s as next_s, null as candidate
    from samples
    where has_increments
),

-- Seconds billed at 6/6 can pass for 1/1, but not the reverse. So of two that fit as well, the coarser is meant.
increments_used as (
    select vendor, day, candidate, count(*) as records
    from increments_tried
    where
        stated_seconds between {{ billable_seconds('greatest(talk_ms - tolerance_ms - 999, 1)', 'first_s', 'next_s') }}
        and {{ billable_seconds('talk_ms + greatest(tolerance_ms, 1)', 'first_s', 'next_s') }}
        and coalesce((stated_seconds - first_s) % nullif(next_s, 0), 0) = 0
    group by vendor, day, candidate
    qualify row_number() over (
        partition by vendor, day order by count(*) desc, candidate is null desc, max(next_s) desc, max(first_s) asc
    ) = 1
),

roundings_used as (
    select samples.vendor, samples.day, places.decimals, ways.rounding, count(*) as records
    from samples
    cross join (select unnest(range(2, 9)) as decimals) as places
    cross join (select unnest(['up', 'half_up', 'down']) as rounding) as ways
    where samples.billed_amount = {{ rounded_charge('exact_ticks::hugeint', 'places.decimals', 'ways.rounding') }}
    group by samples.vendor, samples.day, places.decimals, ways.rounding
    -- Charges that need no rounding fit many ways. They give no cause to doubt the contract.
    qualify row_number() over (
        partition by samples.vendor, samples.day
        order by
            count(*) desc, places.decimals = max(samples.decimals) desc, ways.rounding = max(samples.rounding) desc,
            places.decimals asc, ways.rounding desc
    ) = 1
)

-- A term is named only where it explains most of the records, and at least three.
select
    days.*,
    if(
        increments_used.records * 2 > greatest(days.timed_records, 4),
        coalesce(increments_used.candidate, days.contract_increments), null
    ) as observed_increments,
    increments_used.records as records_at_increments,
    if(roundings_used.records * 2 > greatest(days.priced_records, 4), roundings_used.rounding, null)
        as observed_rounding,
    if(observed_rounding is null, null, roundings_used.decimals)::integer as observed_decimals,
    roundings_used.records as records_at_rounding
from days
left join increments_used on days.vendor = increments_used.vendor and days.day = increments_used.day
left join roundings_used on days.vendor = roundings_used.vendor and days.day = roundings_used.day

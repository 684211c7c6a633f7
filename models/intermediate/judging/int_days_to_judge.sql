{{ config(post_hook=after_commit("select reconciler_narrow('judge', '{{ this }}')")) }}

-- A day's errors stand until something that they rest on changes. Each step below digests one of the tables that
-- judging reads, as far as it can bear on the day.
with overcharges as (
    select
        vendor,
        day,
        any_value(basis) as basis,
        count(*) as records,
        bool_or(pricing_amount > 0) as has_mispriced,
        bool_or(direction = 'inbound') as has_inbound,
        min(vendor_date) as first_date,
        max(vendor_date) as last_date,
        min(earliest_at) as earliest_at,
        max(latest_at) as latest_at
    from {{ ref('int_overcharges') }}
    group by all
),

days as (
    select due.vendor, due.day, due.inputs, due.built_basis, overcharges.* exclude (vendor, day)
    from {{ source('build', 'due_days') }} as due
    left join overcharges on due.vendor = overcharges.vendor and due.day = overcharges.day
    where due.stage = 'judge'
),

decks as (
    select vendor, sum(hash(*columns(*))) as digest from {{ ref('int_deck_rows') }}
    group by vendor
),

rejected as (
    select first_at - interval 1 day as from_at, last_at + interval 1 day as until_at, sum(hash(*columns(*))) as digest
    from {{ ref('int_rejected_calls') }}
    group by first_at, last_at
),

digests as (
    -- The days before may hold a record's twin.
    select days.vendor, days.day, hash(earlier.day, earlier.basis, earlier.records) as digest
    from days
    inner join overcharges as earlier on days.vendor = earlier.vendor and earlier.day between days.day - 2 and days.day

    union all

    select days.vendor, days.day, hash(decks.digest) as digest
    from days
    inner join decks on days.vendor = decks.vendor and days.has_mispriced

    union all

    select days.vendor, days.day, hash(invoiced) as digest
    from days
    inner join {{ ref('int_invoice_days') }} as invoiced
        on days.vendor = invoiced.vendor and invoiced.vendor_date between days.first_date and days.last_date

    union all

    select days.vendor, days.day, hash(gaps) as digest
    from days
    inner join {{ ref('int_feed_gaps') }} as gaps
        on days.latest_at >= gaps.gap_from and days.earliest_at < gaps.gap_until and gaps.kind = 'call_log'

    union all

    select days.vendor, days.day, hash(rejected.digest) as digest
    from days
    inner join rejected on days.latest_at >= rejected.from_at and days.earliest_at <= rejected.until_at

    union all

    select days.vendor, days.day, hash(logs) as digest
    from days
    inner join {{ ref('int_vendor_logs') }} as logs on days.vendor = logs.vendor

    union all

    select
        vendor,
        day,
        hash(
            (select sum(hash(*columns(*))) from {{ ref('int_claim_decisions') }}),
            if(has_inbound, (select sum(hash(*columns(*))) from {{ ref('int_numbers_held') }}), null)
        ) as digest
    from days
),

-- One charge cannot show a habit. A busy day is evidence enough, and a vendor's quiet days are judged together.
pooled as (
    select
        days.vendor,
        days.day,
        days.inputs,
        days.built_basis,
        if(days.records < 1000 and days.has_mispriced, 'quiet', days.day::varchar) as pool,
        sum(digests.digest) as digest
    from days
    inner join digests on days.vendor = digests.vendor and days.day = digests.day
    group by all
),

based as (
    select
        *,
        md5(concat_ws(' ', inputs, digest, sum(hash(day)) over (partition by vendor, pool))) as basis
    from pooled
)

select vendor, day, pool, basis
from based
qualify bool_or(basis is distinct from built_basis) over (partition by vendor, pool)

with bundles as (
    select
        cycles.vendor,
        cycles.billing_cycle,
        cycles.period_start,
        cycles.period_end,
        bundles.bundle_name,
        min(bundles.seconds) as seconds,
        bool_or(bundles.is_per_number) as is_per_number,
        min(bundles.seconds) < max(bundles.seconds) or min(bundles.starts_on) > cycles.period_start
        or max(bundles.ends_before) <= cycles.period_end as is_changed
    from {{ ref('int_cycles') }} as cycles
    inner join {{ ref('stg_bundles') }} as bundles on {{ terms_during('cycles', 'bundles') }}
    group by cycles.vendor, cycles.billing_cycle, cycles.period_start, cycles.period_end, bundles.bundle_name
),

-- A number that we held for only a part of the cycle may bring only a part of its minutes, so it is not counted.
counted as (
    select
        *,
        (
            select count(distinct held.number) from {{ ref('int_numbers_held') }} as held
            where
                bundles.is_per_number and coalesce(held.vendor, bundles.vendor) = bundles.vendor
                and (held.held_from > bundles.period_start or held.held_until < bundles.period_end) is not true
        ) as numbers,
        (vendor, bundle_name) in (select (vendor, bundle_name) from {{ ref('int_bundle_days') }}) as has_calls
    from bundles
)

select
    vendor,
    billing_cycle,
    bundle_name,
    seconds * if(is_per_number, numbers, 1) as seconds,
    'The bundle for ' || bundle_name || case
        when is_per_number and numbers = 0 then ' is per number, and no inventory lists this vendor''s numbers.'
        when not has_calls then ' fits no call. Check its prefixes, and the names of its destinations in the deck.'
        when is_changed then ' starts, ends or changes within a cycle. Date the change at the start of a cycle.'
    end as problem
from counted

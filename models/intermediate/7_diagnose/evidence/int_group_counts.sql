with topics as (
    select distinct differences.topic, differences.difference, pools.vendor, pools.day
    from (select distinct topic, difference, vendor, pool from {{ ref('int_differences') }}) as differences
    inner join {{ ref('int_pools') }} as pools on differences.vendor = pools.vendor and differences.pool = pools.pool
),

counts as (
    select
        topics.topic,
        days.group_key,
        days.kind,
        days.phrase,
        days.value,
        days.day,
        case topics.difference
            when 'unlogged' then [days.cdrs, days.cdrs_unlogged]
            when 'repeated' then [days.cdrs, days.cdrs_repeated]
            when 'unanswered' then [days.attempts, days.attempts_billed]
            when 'seconds' then [days.pairs, days.pairs_too_long]
            when 'price' then [days.prices, days.prices_higher + days.prices_lower]
        end as figures,
        days.first_agreed_at,
        days.last_agreed_at
    from {{ ref('int_group_days') }} as days
    inner join topics on days.vendor = topics.vendor and days.day = topics.day
)

select counts.* exclude (figures), counts.figures[1] as calls, counts.figures[2] as differing
from counts
semi join (select distinct topic, group_key from {{ ref('int_difference_groups') }}) as groups
    on counts.topic = groups.topic and counts.group_key = groups.group_key
where counts.figures[1] > 0

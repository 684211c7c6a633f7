with recursive strong as (
    select
        call_key,
        record_key,
        odds,
        odds * 300 >= max(odds) over (partition by record_key) as is_strong
    from {{ ref('int_candidates_scored') }}
),

-- Most records have one candidate far ahead of the rest, which no other record wants.
clear as (
    select call_key, record_key
    from strong
    where is_strong
    qualify count(*) over (partition by call_key) = 1 and count(*) over (partition by record_key) = 1
),

-- Any other pair is only as likely as its call and its record can be spared from their other candidates.
-- Each round passes that knowledge one step further along a burst (belief propagation).
rounds (round_number, call_key, record_key, odds, record_is_free) as (
    select 0 as round_number, call_key, record_key, odds, 1::double as record_is_free
    from strong
    where record_key not in (select record_key from clear) and call_key not in (select call_key from clear)

    union all

    select
        round_number + 1 as round_number,
        call_key,
        record_key,
        odds,
        1 / (1 + sum(offer) over (partition by record_key) - offer) as record_is_free
    from (
        select
            *,
            odds / (1 + sum(odds * record_is_free) over (partition by call_key) - odds * record_is_free) as offer
        from rounds
        where round_number < 16
    ) as offers
),

settled as (
    select
        call_key,
        record_key,
        odds * record_is_free / (1 + sum(odds * record_is_free) over (partition by call_key)) as probability
    from rounds
    where round_number = 16

    union all

    select call_key, record_key, 1 as probability
    from clear
)

select
    scored.*,
    -- Records that say the same thing are one choice. Rounding keeps the order of summing out of the result.
    round(sum(settled.probability) over (partition by scored.call_key, scored.twin_key), 5) as probability
from {{ ref('int_candidates_scored') }} as scored
inner join settled on scored.call_key = settled.call_key and scored.record_key = settled.record_key

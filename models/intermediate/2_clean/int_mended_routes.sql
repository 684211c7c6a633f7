{{ config(materialized='partitioned', meta={'scope': {'vendor': 'vendor', 'from': 'day', 'until': 'day'}}) }}

{% set clock_slack_s = 120 %}

-- Calls and CDRs are matched by their called number. Where one side masks digits, has extra digits or has no called
-- number, this gives the rows of both sides a route on which they still meet.
with staged as not materialized (
    select call_key as row_key, batch_id, vendor, day, true as is_ours, callee_e164, callee_text
    from {{ ref('stg_own_calls') }}
    union all
    select record_key as row_key, batch_id, vendor, day, false as is_ours, callee_e164, callee_text
    from {{ ref('stg_vendor_records') }}
),

impossible as (
    select
        *,
        regexp_replace(callee_text, '[ ().-]', '', 'g') as written,
        -- One x before digits is an extension, and one # at the end sends the number.
        regexp_extract(written, '\d([xX*•]+|[xX*•#]{2,}\d{0,4})$', 1) as masked_end
    from staged
    where strlen(callee_text) >= 7 and vendor is not null
),

zero_filled as (
    select
        impossible.row_key,
        impossible.vendor,
        impossible.day,
        impossible.masked_end,
        impossible.written[:-length(impossible.masked_end) - 1]
        || regexp_replace(impossible.masked_end, '\D', '0', 'g') as callee,
        batches.country,
        batches.strip_prefixes
    from impossible
    inner join {{ ref('stg_call_batches') }} as batches on impossible.batch_id = batches.batch_id
    where length(impossible.masked_end) between 1 and 8
),

masked as (
    select * from ({{ with_e164('zero_filled', ['callee']) }}) as numbered
    where callee_e164 is not null
),

masks as (
    select
        vendor,
        day,
        (10 ** max(length(masked_end)))::bigint as hidden_below,
        (10 ** min(length(regexp_extract(masked_end, '\d*$'))))::bigint as shown_below
    from masked
    group by all
),

by_visible_digits as (
    select
        numbers.row_key,
        numbers.vendor,
        numbers.day,
        numbers.callee_e164,
        hash(numbers.vendor, numbers.digits // masks.hidden_below, numbers.digits % masks.shown_below) as route_key
    from (
        select row_key, vendor, day, callee_e164, callee_e164 as digits from staged
        union all
        select row_key, vendor, day, null as callee_e164, callee_e164 as digits from masked
    ) as numbers
    inner join masks on numbers.vendor = masks.vendor and numbers.day = masks.day
    where numbers.digits is not null
),

-- Digits that make no number may hold one that the other side has that day: after a prefix, before a PIN, or without
-- its area code.
spare_digits as (
    select distinct vendor, day, is_ours, callee_text, regexp_replace(callee_text, '\D', '', 'g') as digits
    from impossible
    where masked_end = '' and strlen(digits) between 7 and 30
),

contained as (
    select distinct stretches.* exclude (seven_digits), staged.callee_e164
    from staged
    inner join (
        select *, substr(digits, unnest(range(1, strlen(digits) - 5)), 7)::bigint as seven_digits from spare_digits
    ) as stretches
        on
            staged.vendor = stretches.vendor and staged.day = stretches.day
            and staged.callee_e164 % 10000000 = stretches.seven_digits and staged.is_ours <> stretches.is_ours
),

best_contained as (
    select * from contained
    where contains(digits, right(callee_e164::varchar, least(strlen(digits), 9)))
    qualify row_number() over (
        partition by vendor, day, is_ours, callee_text
        order by contains(digits, right(callee_e164::varchar, 10)) desc, callee_e164 asc
    ) = 1
),

-- Some logs give only the far end of a trunk: the caller of an inbound call, or the first party of a callback.
without_callee as (
    select
        call_key as row_key,
        vendor,
        day,
        caller_e164 as far_end,
        if(is_direction_stated, direction, null) as direction,
        coalesce(answered_at, initiated_at) as began_at
    from {{ ref('stg_own_calls') }}
    where callee_e164 is null and callee_text is null and vendor is not null and caller_e164 is not null
),

far_ends as (
    select vendor, day, connected_at, direction, far_end, callee_e164
    from (
        select
            *,
            unnest(case direction
                when 'inbound' then [caller_e164]
                when 'outbound' then [callee_e164]
                else [caller_e164, callee_e164]
            end) as far_end
        from {{ ref('stg_vendor_records') }}
        where callee_e164 is not null and vendor in (select vendor from without_callee)
    ) as both_ends
    qualify row_number() over (partition by vendor, day, far_end, connected_at order by direction, callee_e164) = 1
),

by_far_end as (
    select calls.row_key, calls.vendor, calls.day, cdrs.callee_e164
    from without_callee as calls
    asof inner join far_ends as cdrs
        on
            calls.vendor = cdrs.vendor and calls.day = cdrs.day and calls.far_end = cdrs.far_end
            and calls.began_at + interval {{ clock_slack_s }} second >= cdrs.connected_at
    where
        cdrs.connected_at >= calls.began_at - interval {{ clock_slack_s }} second
        -- All our outbound calls may show one caller, so a shared caller identifies only an inbound call.
        and if(
            cdrs.far_end = cdrs.callee_e164,
            calls.direction is distinct from 'inbound',
            'inbound' in (calls.direction, cdrs.direction)
        )
),

found_numbers as (
    select impossible.row_key, impossible.vendor, impossible.day, best_contained.callee_e164
    from impossible
    inner join best_contained
        on
            impossible.vendor = best_contained.vendor and impossible.day = best_contained.day
            and impossible.is_ours = best_contained.is_ours and impossible.callee_text = best_contained.callee_text
    union all
    select * from by_far_end
)

select * from by_visible_digits
union all
select
    found_numbers.*,
    if(
        masks.vendor is null,
        hash(found_numbers.vendor, found_numbers.callee_e164, null::varchar),
        hash(
            found_numbers.vendor, found_numbers.callee_e164 // masks.hidden_below,
            found_numbers.callee_e164 % masks.shown_below
        )
    ) as route_key
from found_numbers
left join masks on found_numbers.vendor = masks.vendor and found_numbers.day = masks.day

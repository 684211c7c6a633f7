-- Where a log has a row for each leg of a call, the two are one call. The spare row must not explain a second charge.
with staged as (
    {{ with_routes(ref('stg_own_calls'), 'call_key', ref('int_mended_routes')) }}
),

calls as (
    select
        staged.*,
        coalesce({{ is_twin_of('staged', 'lag', 'in_order') }}, false) as follows_twin,
        row_number() over in_order as place
    from staged
    semi join {{ ref('int_clocks') }} as clocks
        on staged.vendor = clocks.vendor and staged.day = clocks.day and clocks.logs_both_legs
    where
        staged.part is null
        and staged.call_key not in (select row_key from {{ ref('int_trunk_legs') }})
        and staged.call_key not in (select row_key from {{ ref('int_repeated_rows') }})
    window in_order as (
        partition by staged.route_key, staged.outcome
        order by staged.initiated_at, staged.talk_ms, staged.call_id, staged.call_key
    )
),

-- Four rows alike are two calls.
coupled as (
    select
        *,
        max(place) filter (where not follows_twin) over (partition by route_key, outcome order by place) as run,
        (place - run) // 2 as couple
    from calls
)

select
    call_key as row_key,
    batch_id,
    line,
    vendor,
    day,
    arg_min(call_key, place) over call as first_key,
    arg_min(batch_id, place) over call as first_batch_id,
    arg_min(line, place) over call as first_line,
    max(talk_ms) over call as talk_ms
from coupled
window call as (partition by route_key, outcome, run, couple)
qualify count(*) over call > 1

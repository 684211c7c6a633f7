with calls as (
    select
        *,
        lead(dialled_ms) over (
            partition by route_key, caller_e164 order by due_ms, is_answered, talk_ms, id_key, call_key
        ) as next_dialled_ms
    from {{ ref('int_calls_to_match') }}
    where route_key in (select route_key from {{ ref('int_open_records') }})
),

paired as (
    select call_key from {{ ref('int_pairs_in_order') }}
    where call_key in (select call_key from calls)
    union all
    select call_key from {{ ref('int_pairs_by_id') }}
)

select calls.*
from calls
anti join paired on calls.call_key = paired.call_key

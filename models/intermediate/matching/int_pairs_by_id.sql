with shared_ids as (
    select distinct id_key from {{ ref('int_calls_to_match') }}
    where id_key in (
        select id_key from {{ ref('int_records_to_match') }}
        where id_key is not null
    )
),

-- One id can stand on several of our rows, such as a failed attempt and the answered one after it,
-- and on several of the vendor's. Answered rows pair first, in order. Ids are reused on other days.
calls as (
    select
        call_key,
        id_key,
        route_key,
        due_ms,
        row_number() over (partition by id_key order by is_answered desc, is_failed asc, due_ms asc, call_key asc)
            as place
    from {{ ref('int_calls_to_match') }}
    where id_key in (select id_key from shared_ids)
    -- An id that recurs over more than an hour is a counter or a placeholder, not a call's name.
    qualify max(due_ms) over (partition by id_key) - min(due_ms) over (partition by id_key) <= 3600000
),

records as (
    select
        record_key,
        id_key,
        stamp_ms,
        row_number() over (partition by id_key order by is_billed desc, stamp_ms asc, precedence asc, record_key asc)
            as place
    from {{ ref('int_records_to_match') }}
    where id_key in (select id_key from shared_ids)
)

select
    calls.call_key,
    records.record_key
from calls
inner join records on calls.id_key = records.id_key and calls.place = records.place
where abs(records.stamp_ms - calls.due_ms) <= 2 * 3600000

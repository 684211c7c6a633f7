-- What a row means can show only in the rest of its file, whatever their days.
with bare_numbers as (
    select batch_id, caller, callee from {{ source('raw', 'whole_call_log') }}
    where not starts_with(callee, '+')
    union all
    select batch_id, caller, callee from {{ source('raw', 'whole_vendor_cdr') }}
    where not starts_with(callee, '+')
),

shapes as (
    select
        batch_id,
        strlen(caller) = 10 as has_ten_digit_caller,
        case
            when starts_with(callee, '0') then 'prefixed'
            when strlen(callee) = 11 and starts_with(callee, '1') then 'with_its_one'
            when strlen(callee) between 11 and 15 and callee >= '2' and callee < ':' then 'foreign'
        end as shape,
        case when strlen(callee) = 10 then callee[1:3] end as ten_digit_start,
        count(*) as calls
    from bare_numbers
    group by all
),

counted as (
    select
        batch_id,
        sum(if(shape = 'with_its_one', calls, 0)) as with_their_one,
        sum(if(shape = 'prefixed', calls, 0)) as with_a_prefix,
        sum(if(shape = 'foreign', calls, 0)) as bare_and_foreign,
        sum(if(has_ten_digit_caller, calls, 0)) as ten_digit_callers,
        sum(if(ten_digit_start is not null, calls, 0)) as ten_digit_callees,
        sum(if(ten_digit_start is not null and areas.area_code is null, calls, 0)) as not_american
    from shapes
    left join {{ ref('nanp_area_codes') }} as areas on shapes.ten_digit_start = areas.area_code::varchar
    group by batch_id
),

with_talk as (
    select distinct batch_id
    from {{ source('raw', 'whole_call_log') }}
    where duration_ms is not null or answered_at is not null
)

select
    batches.batch_id,
    -- A blank talk time means "not answered" only in a file that gives talk times at all.
    with_talk.batch_id is not null as gives_talk,
    -- Ten digits can be a North American number, or a Danish or Singaporean one with its country code.
    -- A file shows that it means the second by writing American numbers with their 1, and others with no prefix.
    batches.country in (select country from {{ ref('nanp_area_codes') }})
    and counted.with_a_prefix = 0
    and counted.with_their_one > 0
    and counted.ten_digit_callers * 4 <= counted.with_their_one
    and (
        counted.not_american * 2 > counted.ten_digit_callees
        or counted.bare_and_foreign > 0 and counted.ten_digit_callees * 4 <= counted.with_their_one
    ) as is_in_e164
from {{ ref('stg_call_batches') }} as batches
left join counted on batches.batch_id = counted.batch_id
left join with_talk on batches.batch_id = with_talk.batch_id

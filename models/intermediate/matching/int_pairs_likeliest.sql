-- Each round accepts the candidates that are the first choice of both their call and their record, and
-- drops their rivals. Ties go to the earlier call and the earlier record, which keeps like redials in order.
with recursive ranked as (
    select
        call_key,
        record_key,
        probability,
        row_number() over (
            order by
                probability desc,
                due_ms asc,
                stamp_ms asc,
                call_id_key asc,
                precedence asc,
                call_key asc,
                record_key asc
        ) as choice
    from {{ ref('int_candidates_weighed') }}
),

rounds (round_number, call_key, record_key, probability, choice, is_accepted) as (
    select 0 as round_number, call_key, record_key, probability, choice, false as is_accepted
    from ranked

    union all

    select round_number + 1 as round_number, call_key, record_key, probability, choice, is_mutual as is_accepted
    from (
        select
            *,
            choice = min(choice) over (partition by call_key)
            and choice = min(choice) over (partition by record_key) as is_mutual
        from rounds
        where not is_accepted and round_number < 24
    ) as choices
    qualify is_mutual or not (
        bool_or(is_mutual) over (partition by call_key) or bool_or(is_mutual) over (partition by record_key)
    )
)

select
    call_key,
    record_key,
    probability < 0.95 as is_ambiguous
from rounds
where is_accepted

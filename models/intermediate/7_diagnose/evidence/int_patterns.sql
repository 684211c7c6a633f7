with found as (
    {{ patterns(
        ref('int_group_counts'), '(select kinds.rank from ' ~ ref('group_kinds') ~ ' as kinds where kinds.kind = weighed.kind)'
    ) }}
)

select
    *,
    hash(kind, phrase, value) as group_key,
    (kind, phrase) = first_value((kind, phrase)) over (partition by topic order by place) as joins_the_best
from found

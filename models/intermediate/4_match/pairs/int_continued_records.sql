-- A vendor can close a record every so often, or at midnight, and open another. The record that paired is then shorter
-- than our call, and the others are stamped while it lasted. Each is allowed the talk time that the earlier ones left.
with whole_calls as (
    select pairs.* replace (coalesce(continued.talk_ms, pairs.talk_ms) as talk_ms)
    from {{ ref('int_uneven_pairs') }} as pairs
    left join {{ ref('int_continued_calls') }} as continued on pairs.call_key = continued.row_key
    where not pairs.is_record_longer or continued.talk_ms > pairs.seconds * 1000 + {{ var('same_length_ms') }}
),

heads as (
    select *, call_began_ms - slack_ms as opens_ms
    from whole_calls
    qualify row_number() over (partition by route_key, opens_ms order by talk_ms desc, record_key asc) = 1
),

followers as (
    select
        records.record_key,
        heads.record_key as first_key,
        heads.talk_ms,
        -- Seconds that were rounded up used less of the call than they say.
        coalesce(heads.duration_ms - 1000, (heads.seconds - heads.increment_s) * 1000) as first_used_ms,
        coalesce(records.duration_ms - 1000, (records.seconds - heads.increment_s) * 1000) as used_ms,
        records.stamp_ms,
        records.precedence
    from {{ ref('int_unpaired_records') }} as records
    asof inner join heads on records.route_key = heads.route_key and records.stamp_ms >= heads.opens_ms
    where
        records.seconds > 0 and records.stamp_ms <= heads.call_began_ms + heads.talk_ms + heads.slack_ms
        -- The CDR's own day must be able to see the first CDR, whichever days are matched together.
        and (
            records.stamp_ms <= heads.call_began_ms + greatest(heads.call_row_ms, heads.record_row_ms) + heads.slack_ms
            or records.stamp_ms // 86400000 = heads.stamp_ms // 86400000
            or abs(records.stamp_ms - heads.stamp_ms) <= {{ (var('match_margin_hours') - 1) * 3600000 }}
        )
)

select
    record_key,
    first_key,
    (talk_ms - greatest(first_used_ms, 0) - coalesce(sum(greatest(used_ms, 0)) over earlier, 0))::bigint as talk_left_ms
from followers
window
    earlier as (
        partition by first_key
        order by stamp_ms, precedence, record_key rows between unbounded preceding and 1 preceding
    )
-- A second copy of a record that is a second or two short is no part of anything.
qualify talk_left_ms > 0 and talk_left_ms * 2 > used_ms

with hours as (
    select
        hours.*,
        not hours.is_covered and exists (
            from fct_feed_gaps as gaps
            where
                gaps.feed = hours.feed and not gaps.is_edge
                and coalesce(hours.hour_start < gaps.gap_until, true)
                and coalesce(hours.hour_start + interval 1 hour > gaps.gap_from, true)
        ) as is_in_gap
    from fct_feed_coverage as hours
    inner join span on hours.hour_start::date between span.first_day and span.last_day
),
days as (
    select
        feed,
        kind,
        hour_start::date as call_date,
        case
            when bool_or(is_in_gap) then 'gap'
            when sum(records) > 0 then 'covered'
            when bool_and(is_covered) then 'quiet'
            else 'outside'
        end as state,
        bool_or(state = 'gap') over (partition by feed) as has_gap
    from hours
    group by feed, kind, call_date
)
select *, count(distinct feed) over () as total
from days
qualify dense_rank() over (order by has_gap desc, kind, feed) <= 40
order by kind, feed, call_date

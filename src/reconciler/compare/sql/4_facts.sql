-- What the calls of each step have in common, as sentences. These are plain counts, and claim no cause.
-- In a sentence, @ stands for the number of calls that it is true of.

set variable most_named = 3; -- facts, for each step
set variable least_named_share = 0.2; -- of a step's calls

create macro seconds_shown(ms) as rtrim(rtrim(format('{:,.3f}', abs(ms) / 1000), '0'), '.') || ' s';
create macro of_all(some_calls, all_calls) as case
    when all_calls = 1 then 'this call'
    when some_calls = 2 and all_calls = 2 then 'both'
    when some_calls = all_calls then format('all {:,}', all_calls::bigint)
    else format('{:,} of them', some_calls::bigint)
end;

create table facts as
with described as (
    select
        cause,
        case
            when cause = 'increments' then format(
                '{} round @ up to {}', if(ms > 0, 'They', 'We'), if(detail = '1/1', 'whole seconds', detail)
            )
            when cause = 'duration' and abs(ms) <= getvariable('timer_ms')
                then format('{} duration is longer by 2 s or less in @', if(ms > 0, 'Their', 'Our'))
            when cause = 'duration' and least(our_ms, their_ms) = 0
                then format('{} side has @ with no seconds', if(ms > 0, 'Our', 'Their'))
            when cause = 'duration'
                then format('{} duration is longer by {} in @', if(ms > 0, 'Their', 'Our'), seconds_shown(ms))
            when cause = 'price' and detail = 'rounding' then format(
                '{} charge is higher by {} or less in @, as rounding would give',
                if(charge > 0, 'Their', 'Our'), getvariable('coarser_amount')::double
            )
            when cause = 'price' and coalesce(price_ratio, 0) = 0
                then format('{} charge nothing for @', if(charge > 0, 'We', 'They'))
            when cause = 'price' then format(
                '{} rate is about {:.0f}% higher in @',
                if(price_ratio > 1, 'Their', 'Our'), 100 * (greatest(price_ratio, 1 / price_ratio) - 1)
            )
            when cause = 'outside_period' then format(
                '{} side has @ {} {} call',
                if(calls < 0, 'Our', 'Their'), detail || if(calls < 0, ' their', ' our'),
                if(detail = 'before', 'first', 'last')
            )
            when cause = 'unpriced' then format(
                '{} side has no charges, so this step values its seconds at {} rates',
                if(is_our_side_priced, 'Their', 'Our'), if(is_our_side_priced, 'our', 'their')
            )
            when cause not in ('only_ours', 'only_theirs') then format('{} side has @', if(calls < 0, 'Our', 'Their'))
        end as sentence
    from entries
    cross join (select is_priced as is_our_side_priced from totals where is_ours)
    union all
    -- A fixed fee is the same amount on calls of any length.
    select cause, format('{} charge is higher by exactly {} in @', if(charge > 0, 'Their', 'Our'), abs(charge)::double)
    from entries
    where cause = 'price' and detail is null
),

counted as (
    select cause, sentence, count(*) as some_calls, any_value(affected_calls) as all_calls
    from described
    inner join bridge using (cause)
    where sentence is not null
    group by cause, sentence
)

select cause, replace(sentence, '@', of_all(some_calls, all_calls)) || '.' as sentence, -some_calls as place
from counted
where
    cause not in ('duration', 'price') or all_calls = 1
    or some_calls >= greatest(2, getvariable('least_named_share') * all_calls)
qualify
    row_number() over (partition by cause order by some_calls desc, contains(sentence, 'exactly'), sentence)
    <= if(max(some_calls) over (partition by cause) = all_calls, 1, getvariable('most_named'));

-- Where no one difference in length is common, their range is given.
insert into facts
select
    cause,
    format(
        '{} duration is longer by {}{} in {}.', if(ms > 0, 'Their', 'Our'),
        if(min(ms) = max(ms), '', seconds_shown(min(abs(ms))) || ' to '), seconds_shown(max(abs(ms))),
        of_all(count(*), any_value(affected_calls))
    ),
    -count(*)
from entries
inner join (select cause, affected_calls from bridge) using (cause)
where
    cause = 'duration' and abs(ms) > getvariable('timer_ms')
    and not exists (from facts where facts.cause = 'duration' and not contains(sentence, 'or less'))
group by cause, ms > 0;

-- A step whose calls are all within one day, and within a small part of the files' period.
create table days_of_steps as
select
    cause,
    case
        when count(*) = 1 then strftime(min(began_at), 'It is on %-d %B at %H:%M.')
        else format(
            '{} are on {}, between {} and {:02d}:00.',
            if(count(*) = 2, 'Both', format('All {:,}', count(*))), strftime(min(began_at), '%-d %B'),
            strftime(min(began_at), '%H:00'), hour(max(began_at)) + 1
        )
    end as sentence
from entries
group by cause
having
    min(began_at)::date = max(began_at)::date
    and (select max(last_at - first_at) from totals) > 2 * (max(began_at) - min(began_at)) + interval 1 hour;

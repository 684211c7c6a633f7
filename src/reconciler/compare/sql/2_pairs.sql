-- The calls that both sides have, as the matcher paired them, and how their clocks and increments differ.

-- One side may write a call as several rows where the other has one. The matcher names the pair that they continue.
create table later_rows as
select calls.*, matched.continues_key
from calls
inner join (from internal.int_calls where continues_key is not null) as matched
    on calls.row_key = coalesce(matched.call_key, matched.record_key);

create table pairs as
with matched as (
    select
        record_key,
        if(getvariable('log_side') = 'ours', call_key, record_key) as our_key,
        if(getvariable('log_side') = 'ours', record_key, call_key) as their_key
    from internal.int_calls
    where call_key is not null and record_key is not null
),

continued as (
    select
        continues_key,
        sum(if(is_ours, ms, 0)) as our_ms,
        sum(if(is_ours, 0, ms)) as their_ms,
        sum(if(is_ours, charge, 0)) as our_charge,
        sum(if(is_ours, 0, charge)) as their_charge
    from later_rows
    group by continues_key
)

select
    matched.our_key,
    matched.their_key,
    ours.began_at,
    -- A time that is cut to the minute is half a minute early, on average.
    epoch_ms(theirs.began_at) - epoch_ms(ours.began_at)
    + (coalesce(theirs.time_step_s, 1) - coalesce(ours.time_step_s, 1)) * 500 as gap_ms,
    -- The first digits of the called number stand for its destination.
    coalesce(left(coalesce(ours.callee_e164, theirs.callee_e164)::varchar, 4), '') as area,
    ours.is_answered and theirs.is_answered as is_answered,
    (ours.ms + coalesce(continued.our_ms, 0))::bigint as our_ms,
    (theirs.ms + coalesce(continued.their_ms, 0))::bigint as their_ms,
    (ours.charge + coalesce(continued.our_charge, 0))::decimal(18, 8) as our_charge,
    (theirs.charge + coalesce(continued.their_charge, 0))::decimal(18, 8) as their_charge
from matched
inner join (from calls where is_ours and charge >= 0) as ours on matched.our_key = ours.row_key
inner join (from calls where not is_ours and charge >= 0) as theirs on matched.their_key = theirs.row_key
left join continued on matched.record_key = continued.continues_key;

-- By how much their times are later than ours. The matcher has found whether one side's time is the hang-up.
set variable hang_up_factor = (
    select coalesce(sign(round(avg(talk_factor))), 0)::integer * if(getvariable('log_side') = 'ours', 1, -1)
    from internal.int_clocks
    where sample_count > 0
);

create view gaps as
select began_at::date as day, (gap_ms - getvariable('hang_up_factor') * least(our_ms, their_ms)) / 1000 as gap_s
from pairs;

create table daily_gaps as
select day, median(gap_s) as gap_s from gaps
group by day;

create macro rounded_up(ms, first_s, next_s) as
first_s * 1000 + (greatest(ms - first_s * 1000, 0) + next_s * 1000 - 1) // (next_s * 1000) * next_s * 1000;

-- A side uses an increment for a destination if nearly all of its calls there are multiples of that increment, too
-- many for chance, and the other side's are not. A whole file or a country can show it too.
set variable sampled_pairs = 300; -- of each destination
set variable least_share = 0.9;
set variable least_odds = 200; -- to one, against chance

create table increments as
with areas as (
    select area, count(*) // getvariable('sampled_pairs') + 1 as one_in from pairs
    group by area
),

sampled as (
    select pairs.area, unnest([
        {'is_ours': true, 'ms': our_ms, 'other_ms': their_ms}, {'is_ours': false, 'ms': their_ms, 'other_ms': our_ms}
    ], recursive := true)
    from pairs
    inner join areas on pairs.area = areas.area
    where hash(our_key + their_key) % areas.one_in = 0 and our_ms > 0 and their_ms > 0
),

candidates as (
    select first_s::bigint as first_s, next_s::bigint as next_s from internal.common_increments
    union
    select 1, 1
),

tried as (
    select
        *,
        -- Whole seconds are an increment only where they are never rounded down.
        ms = rounded_up(ms, first_s, next_s) and (first_s > 1 or ms >= other_ms) as fits,
        other_ms = rounded_up(other_ms, first_s, next_s) as other_fits,
        case when first_s = 1 then 1000 when ms = first_s * 1000 then first_s else next_s end as odds
    from sampled cross join candidates
),

shown as (
    select is_ours, left(area, digits) as prefix, first_s, next_s, avg(if(fits, ln(odds), 0)) as strength
    from tried cross join (values (0), (2), (4)) as lengths (digits)
    group by is_ours, digits, prefix, first_s, next_s
    having
        avg(fits::integer) >= getvariable('least_share')
        and sum(if(fits and not other_fits, ln(odds), 0)) >= ln(getvariable('least_odds'))
)

select
    areas.area,
    shown.is_ours,
    list({'first_s': first_s, 'next_s': next_s} order by first_s = 1, round(strength, 6) desc, first_s, next_s) as used
from areas
inner join shown on starts_with(areas.area, shown.prefix)
group by areas.area, shown.is_ours;

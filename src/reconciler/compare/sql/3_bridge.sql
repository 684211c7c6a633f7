-- The bridge from our totals to theirs. An entry is one call's share of one step, as theirs less ours.
-- Every call is either in a pair or alone, and a pair's entries add up to its difference, so the bridge is exact.

set variable timer_ms = 2000; -- two timers of one call differ by no more
set variable least_run = 10; -- of calls past the other side's last, to show that its file stops within a day
set variable longest_extension = 6; -- digits
set variable both_priced = (select count(*) = 2 from totals where is_priced);
set variable coarser_amount = (select max(smallest_amount) from totals where is_priced);
set variable finer_amount = (select min(smallest_amount) from totals where is_priced);

-- Calls that only one side has.
create table entries as
with alone as (
    select calls.*
    from calls
    anti join (select our_key as row_key from pairs union all select their_key from pairs) as paired
        on calls.row_key = paired.row_key
),

-- A twin has the numbers, time and length of another row of its side. The paired one, or the first, is the original.
twins as (
    select calls.row_key
    from calls
    semi join alone on calls.began_at = alone.began_at and calls.is_ours = alone.is_ours
    left join alone as unpaired on calls.row_key = unpaired.row_key
    where calls.ms > 0 and calls.charge >= 0
    qualify row_number() over (
        partition by calls.is_ours, calls.began_at, calls.caller_e164, calls.callee_e164, calls.callee_text, calls.ms
        order by unpaired.row_key is not null, calls.row_key
    ) > 1
),

-- The same id again, or a log's second row for the other leg of one call.
repeated as (
    select row_key from internal.int_repeated_rows
    union
    select row_key from internal.int_absorbed_parts
    union
    select row_key from twins
),

-- A refund and the charge that it cancels.
refunded as (
    select alone.row_key
    from alone
    semi join (from alone where charge < 0) as refunds
        on
            alone.is_ours = refunds.is_ours and alone.began_at = refunds.began_at and alone.charge = -refunds.charge
            and alone.callee_e164 is not distinct from refunds.callee_e164
),

continuing as (
    select row_key from later_rows
    where continues_key in (select if(getvariable('log_side') = 'ours', their_key, our_key) from pairs)
),

clocks as (
    select coalesce(arg_min(gap_s, day), 0) as first_gap_s, coalesce(arg_max(gap_s, day), 0) as last_gap_s
    from daily_gaps
),

-- Each call's time on the other side's clock, beside that side's first and last call.
placed as (
    select
        alone.*,
        alone.began_at + to_seconds(round(if(alone.is_ours, 1, -1) * clocks.first_gap_s)) as at_start,
        alone.began_at + to_seconds(round(if(alone.is_ours, 1, -1) * clocks.last_gap_s)) as at_end,
        case when at_start < other.first_at then 'before' when at_end > other.last_at then 'after' end as beyond,
        at_start::date < other.first_at::date or at_end::date > other.last_at::date as is_on_another_day
    from alone
    cross join clocks
    inner join totals as other on alone.is_ours <> other.is_ours
),

explained as (
    select
        *,
        case
            when row_key in (from continuing) then 'split'
            when charge < 0 or row_key in (from refunded) then 'refund'
            when row_key in (from repeated) then 'duplicate'
            when ms = 0 and charge = 0 and is_ours in (select is_ours from totals where ms > 0) then 'unanswered'
            when charge = 0 and strlen(callee_text) <= getvariable('longest_extension') then 'internal'
            when beyond is not null and (
                is_on_another_day
                or count(if(ms > 0, 1, null)) over (partition by is_ours, beyond) >= getvariable('least_run')
            ) then 'outside_period'
            when is_ours then 'only_ours'
            else 'only_theirs'
        end as cause,
        if(is_ours, -1, 1) as sign
    from placed
)

select
    cause,
    if(is_ours, row_key, null) as our_key,
    if(is_ours, null, row_key) as their_key,
    began_at,
    sign as calls,
    -- The seconds and the charge of a later row are counted with its pair.
    if(cause = 'split', 0, sign * ms) as ms,
    if(cause = 'split', 0, sign * charge)::decimal(20, 8) as charge,
    if(cause = 'outside_period', beyond, null) as detail,
    null::bigint as our_ms,
    null::bigint as their_ms,
    null::double as price_ratio
from explained;

-- Calls that both sides have, with different lengths or charges.
create table differences as
with differing as (
    select
        *,
        our_ms > their_ms as is_ours_longer,
        greatest(our_ms, their_ms) as longer_ms,
        least(our_ms, their_ms) as shorter_ms,
        if(is_ours_longer, our_charge, their_charge) as longer_charge,
        if(is_ours_longer, their_charge, our_charge) as shorter_charge
    from pairs
    where our_ms <> their_ms or our_charge <> their_charge
),

-- Where calls of equal length always cost the same, the prices agree, whatever fees and minimums they include.
same_prices as (
    select area from pairs
    where our_ms = their_ms and our_ms > 0
    group by area
    having bool_and(our_charge = their_charge)
),

measured as (
    select
        differing.*,
        -- The shorter length, rounded up to an increment that the other side uses, gives the longer one.
        list_filter(increments.used, lambda step: (
            is_answered and longer_ms = rounded_up(longer_ms, step.first_s, step.next_s)
            and longer_ms <= rounded_up(
                shorter_ms + if(step.next_s > 1, getvariable('timer_ms'), 0), step.first_s, step.next_s
            )
        ))[1] as increment,
        -- What the extra seconds cost: at the longer call's rate, or at the only rate that there is.
        case
            when longer_ms = shorter_ms then 0
            when getvariable('both_priced') or longer_charge <> 0
                then longer_charge * (longer_ms - shorter_ms) / longer_ms
            when shorter_ms > 0 then shorter_charge * (longer_ms - shorter_ms) / shorter_ms
            else 0
        end as extra_cost,
        same_prices.area is not null as has_same_prices
    from differing
    left join increments on differing.area = increments.area and differing.is_ours_longer = increments.is_ours
    left join same_prices on differing.area = same_prices.area
)

select
    our_key,
    their_key,
    began_at,
    our_ms,
    their_ms,
    if(increment is null, 'duration', 'increments') as length_cause,
    increment.first_s || '/' || increment.next_s as increment,
    case
        when our_ms = their_ms then 0
        -- The lengths explain all of the difference, unless the rates differ by more than rounding.
        when getvariable('both_priced') and (
            our_charge = their_charge or has_same_prices or shorter_ms = 0
            or abs(longer_charge - extra_cost - shorter_charge) <= 1.5 * getvariable('coarser_amount')
        ) then their_charge - our_charge
        else if(is_ours_longer, -1, 1)
            * coalesce(round(extra_cost / getvariable('finer_amount'))::bigint * getvariable('finer_amount'), 0)
    end::decimal(20, 8) as length_charge,
    their_charge - our_charge - length_charge as price_charge,
    (their_charge / nullif(their_ms, 0)) / nullif(our_charge / nullif(our_ms, 0), 0) as price_ratio
from measured;

insert into entries by name
select
    length_cause as cause, our_key, their_key, began_at, 0 as calls, their_ms - our_ms as ms, length_charge as charge,
    increment as detail, our_ms, their_ms
from differences
where our_ms <> their_ms;

-- If only one side has charges, this step is what the other side's calls would cost at those rates.
insert into entries by name
select
    if(getvariable('both_priced'), 'price', 'unpriced') as cause, our_key, their_key, began_at, 0 as calls, 0 as ms,
    price_charge as charge, price_ratio,
    if(abs(price_charge) <= getvariable('coarser_amount'), 'rounding', null) as detail
from differences
where price_charge <> 0;

create table bridge as
select cause, sum(calls) as calls, sum(ms) as ms, sum(charge) as charge, count(*) as affected_calls
from entries
group by cause;

-- How far the two sides agree, which shows whether the right columns were read.
create table agreement as
select
    count(*) as pairs,
    count(*) / greatest((select min(calls_with_seconds) from totals), 1) as pairing,
    1 - (
        select count(*) from entries where cause = 'duration' and abs(ms) > getvariable('timer_ms')
    ) / greatest(count(*), 1) as length,
    getvariable('both_priced')::integer - (
        select count(*) from entries where cause = 'price' and detail is null
    ) / greatest(count(*), 1) as money
from pairs;

with calls as (
    select
        calls.*,
        calls.up_ms + calls.talk_ms as down_ms,
        -- One attack can raise several signals. Each call's cost counts under the most telling.
        row_number() over (
            partition by calls.call_key
            order by
                list_position(['irsf', 'wangiri', 'traffic_pumping', 'robocall'], incidents.signal), calls.signal_id
        ) = 1 as counts_here
    from {{ ref('int_fraud_calls') }} as calls
    inner join {{ ref('int_fraud_incidents') }} as incidents on calls.signal_id = incidents.signal_id
),

totals as (
    select
        signal_id,
        bool_or(is_account) as is_account,
        min(initiated_at) as window_start,
        epoch_ms(max(down_ms)) as window_end,
        count(*) as calls,
        count(*) filter (where is_answered) as answered_calls,
        count(*) filter (where is_brief) as brief_calls,
        count(distinct callee_key) as called_numbers,
        count(distinct caller_e164) as calling_numbers,
        min(caller_e164) as first_caller_e164,
        sum(talk_ms) as talk_ms
    from calls
    where not is_callback
    group by all
),

far_numbers as (
    select signal_id, far_e164, sum(talk_ms) as talk_ms, count(*) as calls
    from calls
    where not is_callback and far_e164 is not null
    group by signal_id, far_e164
),

far_ends as (
    select signal_id, list('+' || far_e164 order by talk_ms desc, calls desc, far_e164 asc)[:5] as top_numbers
    from far_numbers
    group by signal_id
),

carriers as (
    select signal_id, string_agg(distinct vendor, ', ' order by vendor) as vendors from calls
    group by signal_id
),

-- A line is dropped before another is raised at the same instant.
events as (
    select signal_id, callee_key, call_key, unnest([up_ms, down_ms]) as at_ms, unnest([1, -1]) as step
    from calls
    where not is_callback and talk_ms > 0
),

by_number as (
    select
        *,
        sum(step) over (partition by signal_id, callee_key order by at_ms, step, call_key) as lines_to_number
    from events
),

running as (
    select
        signal_id,
        sum(step) over in_time as lines,
        sum(if(lines_to_number = greatest(step, 0), step, 0)) over in_time as numbers_at_once
    from by_number
    window in_time as (partition by signal_id order by at_ms, step, call_key)
),

peaks as (
    select signal_id, max(lines) as peak_lines, max(numbers_at_once) as numbers_at_once
    from running
    group by all
),

by_currency as (
    select
        signal_id,
        currency,
        count(*) filter (where is_callback) as callbacks,
        count(amount) as priced_calls,
        count(*) - count(amount) as unpriced_calls,
        sum(if(counts_here, amount, amount * 0)) as amount,
        row_number() over (partition by signal_id order by count(amount) desc, currency) as place
    from calls
    where is_answered and not is_inbound
    group by signal_id, currency
),

money as (
    select
        signal_id,
        sum(callbacks) as callbacks,
        sum(unpriced_calls) as unpriced_calls,
        max(amount) filter (where place = 1) as exposed_amount,
        max(currency) filter (where place = 1 and amount is not null) as currency,
        string_agg({{ as_text('amount') }} || ' ' || currency, ', ' order by place) filter (where place > 1)
            as other_currencies
    from by_currency
    group by all
),

-- Hourly totals count a number once for each vendor and hour, so the calls themselves have the last word.
confirmed as (
    select
        incidents.* exclude (level),
        totals.* exclude (signal_id),
        money.* exclude (signal_id),
        far_ends.top_numbers,
        carriers.vendors,
        peaks.peak_lines,
        thresholds.threshold,
        if(
            incidents.signal = 'concurrency', 'numbers at once',
            thresholds.level_key || ' in ' || thresholds.window_hours || ' hours'
        ) as measure,
        case thresholds.level_key
            when 'lines' then peaks.numbers_at_once
            when 'minutes' then incidents.level
            else least(incidents.level, totals.called_numbers)
        end as observed
    from {{ ref('int_fraud_incidents') }} as incidents
    inner join totals on incidents.signal_id = totals.signal_id
    left join far_ends on incidents.signal_id = far_ends.signal_id
    left join carriers on incidents.signal_id = carriers.signal_id
    left join peaks on incidents.signal_id = peaks.signal_id
    left join money on incidents.signal_id = money.signal_id
    inner join {{ ref('stg_fraud_thresholds') }} as thresholds on incidents.signal = thresholds.signal
    where observed >= greatest(thresholds.threshold, incidents.baseline * thresholds.baseline_factor)
),

named as (
    select
        confirmed.* exclude (subject),
        case
            when signal = 'wangiri' and calling_numbers > 1 then 'calling_range'
            when is_callee then 'called_number'
            when is_account then 'account'
            else 'calling_number'
        end as subject_type,
        if(signal = 'wangiri' and calling_numbers = 1, '+' || first_caller_e164, subject) as subject,
        -- Robocalls and many calls at once go to innocent numbers, so the caller is what to block.
        case
            when signal in ('irsf', 'traffic_pumping') then top_numbers[1]
            when signal = 'wangiri' and calling_numbers > 1 then subject
            when calling_numbers = 1 then '+' || first_caller_e164
        end as number_to_block,
        {{ counted('calls', 'call') }} as calls_text,
        {{ counted('called_numbers', 'number') }} as numbers_text,
        {{ counted('round(talk_ms / 60000)', 'minute') }} as minutes_text
    from confirmed
    -- Most attacks use many lines. That is a signal of its own only where nothing else explains it.
    anti join confirmed as other
        on
            confirmed.signal = 'concurrency' and other.signal <> 'concurrency' and confirmed.subject = other.subject
            and confirmed.window_start <= other.window_end and other.window_start <= confirmed.window_end
)

select
    signal_id,
    signal,
    subject,
    subject_type,
    window_start,
    window_end,
    measure,
    observed::decimal(18, 1) as observed,
    threshold,
    baseline::decimal(18, 1) as baseline,
    baseline_days::integer as baseline_days,
    calls,
    answered_calls,
    brief_calls,
    (talk_ms / 60000)::decimal(18, 1) as talk_minutes,
    called_numbers,
    calling_numbers,
    coalesce(peak_lines, 0)::bigint as peak_lines,
    top_numbers[1] as top_number,
    if(signal = 'wangiri', coalesce(callbacks, 0), null)::bigint as callbacks,
    exposed_amount::decimal(38, 8) as exposed_amount,
    currency,
    other_currencies,
    coalesce(unpriced_calls, 0)::bigint as unpriced_calls,
    case signal
        when 'irsf'
            then format('{} abroad or at premium rates, to {}, for {}.', calls_text, numbers_text, minutes_text)
        when 'wangiri'
            then format(
                '{} from abroad to {} of ours, {:,} of them unanswered or dropped at once, and {} back.',
                calls_text, numbers_text, brief_calls, {{ counted('coalesce(callbacks, 0)', 'call') }}
            )
        when 'traffic_pumping'
            then format('{} of ten minutes or more, to {}, for {}.', calls_text, numbers_text, minutes_text)
        when 'robocall'
            then format(
                '{} to {}, {:,} of them unanswered or ended within 30 seconds.', calls_text, numbers_text, brief_calls
            )
        when 'concurrency'
            then format('{} to {}, on up to {:,} lines at once.', calls_text, numbers_text, peak_lines::bigint)
    end
    || format(' The peak was {:,} {}, ', round(observed)::bigint, measure)
    || case
        when baseline_days = 0 then 'and there is no other day to compare.'
        when baseline = 0 then 'against none on ' || {{ counted('baseline_days', 'other day') }} || '.'
        else format('against a usual peak of {:,}.', ceil(baseline)::bigint)
    end as explanation,
    number_to_block,
    vendors,
    case
        when signal = 'wangiri' then 'Block calls from and to ' || number_to_block || '.'
        when signal in ('irsf', 'traffic_pumping')
            then
                'If the calls are not genuine, block calls to ' || array_to_string(top_numbers, ', ')
                || if(called_numbers > len(top_numbers), ' (the busiest of ' || numbers_text || ')', '')
                || if(subject_type = 'called_number', '.', ', and secure the phones of ' || subject || '.')
        else 'If the calls are not genuine, block calls from ' || coalesce(number_to_block, subject) || '.'
    end || coalesce(' Tell ' || vendors || ', which carried the calls.', '') as advice
from named

union all by name

select
    unlogged.* exclude (vendor, day),
    left(md5(concat_ws('|', 'unlogged', unlogged.vendor, unlogged.day)), 16) as signal_id,
    'irsf' as signal,
    unlogged.vendor as subject,
    'trunk' as subject_type,
    'minutes' as measure,
    unlogged.talk_minutes as observed,
    thresholds.threshold,
    unlogged.calls as answered_calls,
    0 as unpriced_calls,
    format(
        '{} abroad, for {:,} minutes, are in the CDRs of {} and in none of our logs.',
        {{ counted('unlogged.calls', 'call') }}, round(unlogged.talk_minutes)::bigint, unlogged.vendor
    ) as explanation,
    unlogged.top_number as number_to_block,
    unlogged.vendor as vendors,
    'Change the password of the trunk to ' || unlogged.vendor || ', and ask the vendor to block calls to '
    || unlogged.top_number || ' and similar numbers.' as advice
from {{ ref('int_unlogged_fraud') }} as unlogged
inner join {{ ref('stg_fraud_thresholds') }} as thresholds on thresholds.signal = 'irsf'

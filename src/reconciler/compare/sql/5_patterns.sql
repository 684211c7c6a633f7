-- The group of calls that a step's calls belong to, by the same test for patterns as a run uses.
-- Each kind of group has a value for every call, and the SQL that writes that value for a person.
{% set kinds = [
    ('all', 'calls', "''", 'value'),
    ('length', 'calls that @ side has as {}', 'nullif(ms, 0)', 'seconds_shown(value)'),
    ('trunk', 'calls on the trunk {}', 'trunk', 'value'),
    ('direction', '{} calls', 'direction', 'value'),
    ('destination', 'calls to {}', 'destination', 'value'),
    ('callee', 'calls to {}', 'callee_e164', "'+' || value"),
    ('prefix', 'calls to numbers that start with {}', 'prefix', "'+' || value"),
    ('caller', 'calls from {}', 'caller_e164', "'+' || value"),
    ('day', 'calls on {}', 'day', "strftime(value, '%-d %B')"),
    ('hour', 'calls in the hours from {}', "date_trunc('hour', began_at)", "strftime(value, '%-d %B %H:00')"),
    ('time_of_day', 'calls in the hours from {}', 'hour(began_at)', "format('{:02d}:00', value)"),
    ('very_short', 'calls of up to {} s', 'if(ms <= 3000, 3, null)', 'value::varchar'),
    ('short', 'calls of up to {} s', 'if(ms <= 10000, 10, null)', 'value::varchar'),
    ('long', 'calls of over {} minutes', 'if(ms > 1800000, 30, null)', 'value::varchar'),
] %}
{% set kinds_of_increments = ['all', 'trunk', 'direction', 'destination', 'prefix'] %} {# that a tariff goes by #}
{% set most_groups = 50 %} {# of each kind that are tested, for each step #}
{% set most_of_step = 0.8 %} {# a pattern that has this share of a step's calls needs no second one #}

create table step_calls as
with clear as (
    select * from entries
    where
        cause in ('only_ours', 'only_theirs', 'duplicate', 'increments')
        or cause = 'duration' and abs(ms) > getvariable('timer_ms')
        or cause = 'price' and detail is null
)

-- A pair is described by our row. Of their row, only the length is of interest.
select
    if(cause = 'duplicate', cause || ' ' || calls, cause) as topic,
    cause,
    calls = 0 as is_of_pairs,
    unnest([
        {'is_ours': true, 'row_key': our_key, 'is_length_only': false},
        {'is_ours': false, 'row_key': their_key, 'is_length_only': our_key is not null}
    ], recursive := true)
from clear;

delete from step_calls where row_key is null or is_length_only and cause <> 'duration';

create table described as
with wanted as (
    select
        calls.* exclude (charge, callee_text, time_step_s, is_answered),
        calls.began_at::date as day,
        {{ leading_digits('calls.callee_e164', 5) }} as prefix,
        calls.row_key not in (select coalesce(our_key, their_key) from entries where entries.calls <> 0) as is_paired
    from calls
    where calls.is_ours in (select is_ours from step_calls) and (ms > 0 or row_key in (select row_key from step_calls))
),

numbered as ({{ with_destination_number('wanted', 'internal.int_destination_prefixes') }})

select numbered.*, names.destination
from numbered
left join (select distinct destination_number, destination from internal.int_destination_prefixes) as names
    using (destination_number);

create table differing as
select step_calls.topic, step_calls.is_of_pairs, step_calls.is_length_only, described.*
from described
inner join step_calls using (row_key);

create table group_counts (
    topic text, kind text, phrase text, value text, day date, calls bigint, differing bigint, kind_rank integer
);

{% for kind, phrase, value, written in kinds %}
insert into group_counts
with found as (
    select topic, is_of_pairs, is_ours, {{ value }} as value, day, count(*) as differing
    from differing
    where
        {{ value }} is not null {{ 'and not is_length_only' if kind != 'length' }}
        {{ "and topic <> 'increments'" if kind not in kinds_of_increments }}
    group by all
),

tested as (
    select topic, is_of_pairs, is_ours, value
    from found
    group by topic, is_of_pairs, is_ours, value
    having sum(differing) > 1
    qualify row_number() over (partition by topic order by sum(differing) desc, is_ours, value) <= {{ most_groups }}
),

everywhere as (
    select is_ours, {{ value }} as value, day, count(*) as calls, count(*) filter (where is_paired) as pairs
    from described
    where {{ value }} in (select tested.value from tested)
    group by all
)

select
    topic, '{{ kind }}', replace('{{ phrase }}', '@', if(is_ours, 'our', 'their')), {{ written }}, day,
    if(is_of_pairs, pairs, calls), coalesce(differing, 0), {{ loop.index }}
from tested
inner join everywhere using (is_ours, value)
left join found using (topic, is_of_pairs, is_ours, value, day);
{% endfor %}

create table named_patterns as
with found as (
    {{ patterns('group_counts', '(select min(kind_rank) from group_counts where group_counts.kind = weighed.kind)') }}
),

group_sizes as (
    select topic, kind, phrase, value, sum(calls) as calls_on_all_days from group_counts
    group by all
),

named as (
    select
        split_part(topic, ' ', 1) as cause,
        topic,
        kind,
        -- Dates add nothing where the group has no calls on other days.
        sum(calls) = sum(calls_on_all_days) as is_on_all_days,
        {{ pattern_name() }} as name,
        min(place) as place,
        sum(differing) / max(all_differing) as share_of_step
    from found
    inner join group_sizes using (topic, kind, phrase, value)
    where differing >= {{ var('pattern_named_share') }} * calls
    group by topic, kind, phrase
)

select
    cause,
    kind,
    place,
    if(
        is_on_all_days and kind <> 'day',
        regexp_replace(name, ' (on|since|from \d+ \w+ to) \d+ \w+(, and no others)?$', '\2'),
        name
    ) as name
from named
window in_order as (partition by topic order by place)
qualify
    row_number() over in_order <= if(first_value(share_of_step) over in_order >= {{ most_of_step }}, 1, 2)
    -- Two patterns that add up to more than the step describe the same calls.
    and round(sum(share_of_step) over in_order, 6) <= 1
    -- The step's own first and last hour say this better.
    and not (kind in ('day', 'hour', 'time_of_day') and cause in (select cause from days_of_steps));

create table sentences as
select cause, sentence, false as is_private, 1 as part, 0 as place from days_of_steps
union all
select cause, sentence, false, 2, place from facts
union all
select cause, 'Pattern: ' || name || '.', kind = 'trunk', 3, place from named_patterns
union all
select cause, 'They show no pattern in time, numbers or length.', false, 4, 0
from bridge
where
    cause in ('only_ours', 'only_theirs') and affected_calls > 1
    and cause not in (select cause from days_of_steps union select cause from named_patterns);

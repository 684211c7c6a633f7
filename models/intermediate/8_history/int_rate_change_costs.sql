{% set days_in_month = 30 %}
{% set latest_dates = 3 %}

-- What a change costs is found by pricing our recent calls twice: just before it, and as soon as it applies.
with calls as (
    select * from {{ ref('int_sample_calls') }}
    where tariff = vendor
),

traffic as (
    select vendor, min(day) as first_day, max(day) - min(day) + 1 as days
    from calls
    group by vendor
),

-- Older changes are left out, so that a run does not grow with the number of decks.
dates as (
    select dates.vendor, dates.effective_from, traffic.days
    from (select distinct vendor, unnest(change_times) as effective_from from {{ ref('int_decks') }}) as dates
    inner join traffic on dates.vendor = traffic.vendor
    qualify
        dates.effective_from >= traffic.first_day
        or row_number() over (partition by dates.vendor order by dates.effective_from desc) <= {{ latest_dates }}
),

tried as materialized (
    select *, hash(class) as class_key
    from (
        select
            calls.* exclude (class, class_key),
            dates.effective_from,
            dates.days,
            sides.is_after,
            struct_update(
                calls.class, rates_as_at := dates.effective_from - to_microseconds(if(sides.is_after, 0, 1))
            ) as class
        from calls
        inner join dates on calls.vendor = dates.vendor
        cross join (select unnest([false, true]) as is_after) as sides
    ) as both_sides
),

listed_rates as not materialized (
    select * from {{ ref('int_rates') }}
    where awaited_rate_key is null
),

timed as (
    select
        tried.* exclude (class, class_key, destination),
        prices.*,
        {{ own_seconds('talk_ms') }} as seconds,
        {{ whole_seconds('talk_ms', 'null') }} as timed_seconds
    from tried
    inner join ({{ class_prices('tried', 'listed_rates') }}) as prices on tried.class_key = prices.class_key
),

charged as materialized (
    select
        *,
        {{ charge_ticks('seconds') }} as ticks,
        coalesce(list_transform({{ rates_in('parts') }}, lambda chosen: chosen.rate_key), [rate_key]) as rate_keys
    from timed
),

-- Where several changes of one date bear on a call, one of them gets all of the difference.
blamed as (
    select
        used.call_number, used.effective_from, min({ 'key': changes.change_key, 'file': changes.deck_file }) as change
    from {{ ref('int_rate_changes') }} as changes
    inner join
        (select call_number, effective_from, is_after, seconds, unnest(rate_keys) as rate_key from charged) as used
        on
            changes.effective_from = used.effective_from and changes.is_removed <> used.is_after
            and if(changes.is_removed, changes.old_rate_key, changes.new_rate_key) = used.rate_key
    where changes.from_s <= used.seconds and changes.effective_from >= (select min(effective_from) from dates)
    group by all
),

differences as (
    select
        vendor,
        effective_from,
        call_number,
        days,
        sum(if(is_after, weight, -weight) * {{ rounded_charge('ticks') }}) as amount,
        count(ticks) = 2 as has_both_rates
    from charged
    group by all
)

select
    differences.vendor,
    differences.effective_from,
    blamed.change.key as change_key,
    blamed.change.file as deck_file,
    (
        coalesce(sum(differences.amount) filter (where has_both_rates), 0) * {{ days_in_month }} / any_value(days)
    )::decimal(
        18, 2
    )
        as monthly_cost_change
from differences
left join blamed on differences.call_number = blamed.call_number and differences.effective_from = blamed.effective_from
group by differences.vendor, differences.effective_from, blamed.change

{{ config(
    materialized='partitioned', meta={'scope': {'vendor': 'vendor', 'from': 'effective_from', 'until': 'effective_to'}}
) }}

with listed as not materialized (
    select * from {{ ref('int_listed_rates') }}
),

short_notices as materialized (
    select * from {{ ref('int_rate_changes') }}
    where is_short_notice
),

noticed as materialized (
    select * from listed
    where rate_key in (select unnest([old_rate_key, new_rate_key]) from short_notices)
),

-- Until the notice has run, the earlier price stands in for an increase. Whatever the change lowers is lowered at once.
stand_ins as (
    select
        cited.* replace (
            -{{ derived_key('if(changes.is_removed, old.rate_key, new.rate_key), changes.effective_from') }}
                as rate_key,
            changes.prefix as prefix,
            changes.origin_prefix as origin_prefix,
            changes.time_band as time_band,
            changes.from_s as from_s,
            changes.destination as destination,
            {
                {% for rate in ['international', 'interstate', 'intrastate', 'indeterminate'] %}
                    '{{ rate }}_units': least(coalesce(old.price.{{ rate }}_units, 0), new.price.{{ rate }}_units),
                {% endfor %}
                {% for figure in ['first_rate_units', 'fee_units', 'minimum_units'] %}
                    '{{ figure }}': if(
                        old.price.{{ figure }} is null, null, least(old.price.{{ figure }}, new.price.{{ figure }})
                    ),
                {% endfor %}
                'maximum_units': least(old.price.maximum_units, new.price.maximum_units),
                'first_increment_s': if(
                    old.price.first_increment_s is null,
                    null,
                    least(old.price.first_increment_s, new.price.first_increment_s)
                ),
                'next_increment_s': if(
                    old.price.next_increment_s is null,
                    null,
                    least(old.price.next_increment_s, new.price.next_increment_s)
                )
            } as price,
            {{ moment('changes.effective_from', 'null', 'changes.notified_on') }} as opening,
            {{ moment('least(changes.notice_ends_at, if(changes.is_removed, null, new.closing.at))', 'null', 'null') }}
                as closing
        ),
        new.rate_key as awaited_rate_key
    from short_notices as changes
    left join noticed as old on changes.old_rate_key = old.rate_key
    inner join noticed as new on changes.new_rate_key = new.rate_key
    inner join noticed as cited on coalesce(changes.old_rate_key, changes.new_rate_key) = cited.rate_key
),

rates as (
    select *, null as awaited_rate_key from listed
    union all
    select * from stand_ins
)

select
    rates.rate_key,
    rates.vendor,
    date '1970-01-01' as day,
    rates.layer,
    rates.priority,
    rates.only_when,
    rates.direction,
    rates.prefix,
    rates.origin_prefix,
    rates.time_band,
    rates.from_s,
    rates.opening.at as effective_from,
    rates.closing.at as effective_to,
    unnest(rates.price), -- noqa: AL03
    rates.percent,
    rates.destination,
    rates.origin,
    batches.file as deck_file,
    rates.deck_sheet,
    rates.deck_line,
    rates.code_key,
    rates.opening.notified_on,
    rates.awaited_rate_key,
    rates.maybe_dropped_at,
    rates.is_contradicted,
    rates.is_date_unknown,
    rates.is_zone_stated
from rates
inner join {{ ref('stg_tariff_batches') }} as batches on rates.batch_id = batches.batch_id
-- So that a build can skip the rates of the past without reading them.
order by rates.vendor, effective_to, effective_from, rates.prefix

with numbers as (
    select vendor, day, callee_e164::varchar as digits from {{ ref('stg_own_calls') }}
    where is_nearby
    union all
    select vendor, day, callee_e164::varchar as digits from {{ ref('stg_vendor_records') }}
    where is_nearby
),

stems as (
    select distinct
        numbers.vendor,
        left(numbers.digits, lengths.stem_length) as stem
    from numbers
    inner join {{ ref('int_stem_lengths') }} as lengths
        on numbers.vendor = lengths.vendor and left(numbers.digits, 1) = lengths.first_digit
),

span as (
    select min(day)::timestamp as begins_at, (max(day) + 1)::timestamp as ends_at
    from {{ source('build', 'days') }}
),

matching_rates as (
    select
        stems.stem,
        rates.vendor,
        rates.direction,
        rates.rate_key,
        rates.prefix,
        rates.effective_from,
        rates.effective_to
    from (select *, left(stem, unnest(range(1, length(stem) + 1))) as prefix from stems) as stems
    inner join {{ ref('int_rates') }} as rates on stems.vendor = rates.vendor and stems.prefix = rates.prefix
    inner join span on rates.effective_from < span.ends_at and rates.effective_to > span.begins_at
),

-- A stem's rate can change only when one of its prefixes starts or ends.
changes as (
    select distinct vendor, direction, stem, unnest([effective_from, effective_to]) as valid_from
    from matching_rates
),

periods as (
    select
        *,
        lead(valid_from) over (partition by vendor, direction, stem order by valid_from) as valid_until
    from changes
)

select
    periods.vendor,
    periods.direction,
    periods.stem,
    periods.valid_from,
    periods.valid_until,
    arg_max(rates.rate_key, (length(rates.prefix), rates.effective_from)) as rate_key
from periods
inner join matching_rates as rates
    on
        periods.vendor = rates.vendor and periods.direction = rates.direction and periods.stem = rates.stem
        and periods.valid_from >= rates.effective_from and periods.valid_from < rates.effective_to
group by all

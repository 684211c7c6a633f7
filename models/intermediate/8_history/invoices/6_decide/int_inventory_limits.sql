{% set longest_short_code = 8 %}
{% set days_ahead = 31 %}  {# An inventory may list a number this long before we hold it. #}

with numbers as (
    select vendors.vendor, held.* exclude (vendor)
    from {{ ref('int_numbers_held') }} as held
    inner join {{ ref('stg_vendors') }} as vendors on vendors.vendor = coalesce(held.vendor, vendors.vendor)
),

unread as (
    select
        vendors.vendor,
        batches.file,
        batches.status = 'failed' or batches.incomplete_reason is not null as is_whole_file
    from {{ ref('stg_batches') }} as batches
    cross join {{ ref('stg_vendors') }} as vendors
    where
        batches.kind = 'inventory' and batches.status in ('failed', 'loaded')
        and (is_whole_file or batches.records_rejected > 0)
)

select
    vendor,
    if(is_whole_file, 'file', 'rows') as kind,
    date '9999-12-31' as ends_before,
    'Not all of the inventory in ' || min(file) || ' could be read' as seen
from unread
group by vendor, is_whole_file

union all

-- Such as a range, or a number that a spreadsheet turned into 1.21256E+10.
select
    vendor,
    'numbers' as kind,
    date '9999-12-31' as ends_before,
    'Not all of the numbers in ' || min(file) || ' could be read' as seen
from numbers
where number_e164 is null and length(number) > {{ longest_short_code }}
group by vendor

union all

-- A list of today's numbers says nothing of those that were released before it was made.
select
    vendor,
    'history' as kind,
    max(held_from) - {{ days_ahead }} as ends_before,
    'Our inventory is from ' || max(held_from) || ' or later, and lists no released numbers' as seen
from numbers
group by vendor
having count(held_until) = 0 and count(held_from) > 0

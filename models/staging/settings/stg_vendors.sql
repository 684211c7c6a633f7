{{ config(meta={'scope': {'vendor': 'vendor'}}) }}

select
    vendors.vendor,
    vendors.settings ->> 'currency' as currency,
    vendors.settings ->> 'timezone' as timezone,
    (vendors.settings ->> 'states_timezone')::boolean as states_timezone,
    (vendors.settings ->> 'cycle_start_day')::integer as cycle_start_day,
    (vendors.settings ->> 'dispute_days')::integer as dispute_days,
    -- The minimum is either an amount, or a percentage of the invoice.
    coalesce(try_cast(vendors.settings ->> 'dispute_minimum' as decimal(18, 8)), 0) as dispute_minimum,
    try_cast(regexp_extract(vendors.settings ->> 'dispute_minimum', '([0-9.]+) ?%', 1) as decimal(7, 4))
        as dispute_minimum_percent,
    coalesce(vendors.settings ->> '$.confirmed.prices', general.settings ->> '$.confirmed.prices')::date
        as prices_confirmed_until,
    coalesce(vendors.settings ->> '$.confirmed.logs', general.settings ->> '$.confirmed.logs')::date
        as logs_confirmed_until
from {{ source('settings', 'vendors') }} as vendors
cross join {{ source('settings', 'general') }} as general

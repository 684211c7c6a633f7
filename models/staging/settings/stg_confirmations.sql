{{ config(meta={'scope': {'vendor': 'vendor', 'until': 'confirmed_until'}}) }}

with dates as (
    select vendor, 'prices' as rests_on, prices_confirmed_until as confirmed_until from {{ ref('stg_vendors') }}
    union all
    select vendor, 'logs' as rests_on, logs_confirmed_until as confirmed_until from {{ ref('stg_vendors') }}
)

select * from dates
where confirmed_until is not null

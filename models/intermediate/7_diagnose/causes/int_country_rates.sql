{% set most_rates = 12 %}

-- A charge may follow the rate of another destination in the same country, as when a fixed number is billed as a
-- mobile.
-- Where a country has many rates, one of them always fits by chance, so those countries are left out.
with countries as (
    select distinct overcharges.vendor, overcharges.day, overcharges.direction, codes.dialling_code::varchar as code
    from (
        select vendor, day, direction, left(prefix, unnest([1, 2, 3])) as leading_digits
        from {{ ref('int_mispriced_calls') }}
    ) as overcharges
    inner join {{ ref('dialling_codes') }} as codes on overcharges.leading_digits = codes.dialling_code::varchar
)

select countries.*, min(rates.prefix) as prefix
from {{ ref('int_rates') }} as rates
inner join countries
    on
        rates.vendor = countries.vendor and rates.direction = countries.direction
        and rates.effective_from <= countries.day and rates.effective_to >= countries.day + 1
        and starts_with(rates.prefix, countries.code)
where rates.layer = '' and rates.from_s = 0 and rates.awaited_rate_key is null
group by countries.vendor, countries.day, countries.direction, countries.code, rates.interstate_units
qualify
    count(*) over (partition by countries.vendor, countries.day, countries.direction, countries.code)
    <= {{ most_rates }}

select
    destination,
    min(dialling_code) as dialling_code,
    min(country) as country,
    -- A country's plain name covers its fixed numbers and those that could be either.
    max(number_type) as number_type
from {{ ref('int_destination_prefixes') }}
group by all

union all

select 'Other numbers' as destination, null as dialling_code, null as country, 'other' as number_type

union all

-- The cost marts have rows for what a whole cycle adds or takes off.
select distinct destination, null as dialling_code, null as country, 'other' as number_type
from {{ ref('int_cycle_cost_rows') }}

select
    prefixes.digits::varchar as digits,
    prefixes.dialling_code,
    prefixes.country,
    prefixes.destination,
    prefixes.number_type,
    areas.state
from {{ ref('int_destination_prefixes') }} as prefixes
left join {{ ref('nanp_area_codes') }} as areas on left(prefixes.digits::varchar, 4) = '1' || areas.area_code

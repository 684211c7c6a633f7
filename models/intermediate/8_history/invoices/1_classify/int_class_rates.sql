select {{ class_key() }} as class_key, * exclude (day)
from {{ ref('int_destination_rates') }}
where vendor in (
    select vendor from {{ ref('int_line_bases') }}
    where basis = 'deck'
)

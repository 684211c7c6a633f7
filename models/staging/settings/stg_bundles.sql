with bundles as (
    select vendor, starts_on, ends_before, unnest(bundles -> '$[*]') as bundle from {{ ref('stg_invoice_terms') }}
)

select
    vendor,
    starts_on,
    ends_before,
    list_sort((bundle ->> '$.prefixes[*]') || (bundle ->> '$.destinations[*]')) as targets,
    array_to_string(targets, ', ') as bundle_name,
    (bundle ->> 'minutes')::bigint * (bundle ->> 'channels')::bigint * 60 as seconds,
    ((bundle ->> 'per') = 'number') is true as is_per_number
from bundles

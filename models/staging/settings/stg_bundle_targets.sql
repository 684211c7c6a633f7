{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'starts_on - 1', 'until': 'ends_before'}}) }}

-- The daily phases read only this, so that a change to a bundle's minutes rebuilds no calls.
select vendor, starts_on, ends_before, bundle_name, unnest(prefixes) as prefix, null as destination
from {{ ref('stg_bundles') }}
union all
select vendor, starts_on, ends_before, bundle_name, null as prefix, lower(unnest(destinations)) as destination
from {{ ref('stg_bundles') }}

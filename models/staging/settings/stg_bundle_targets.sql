{{ config(meta={'scope': {'vendor': 'vendor', 'from': 'starts_on - 1', 'until': 'ends_before'}}) }}

-- The daily phases read only this, so that a change to a bundle's minutes rebuilds no calls.
select
    vendor,
    starts_on,
    ends_before,
    bundle_name,
    if(regexp_full_match(target, '\d+'), target, null) as prefix,
    if(prefix is null, {{ plain_name('target') }}, null) as destination
from (select *, unnest(targets) as target from {{ ref('stg_bundles') }}) as bundles

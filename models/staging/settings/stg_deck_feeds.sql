{{ config(meta={'scope': {'vendor': 'vendor'}}) }}

select
    feed,
    settings ->> 'vendor' as vendor,
    -- A call's price has a base layer, which has no name, and a layer for each deck that adds to it.
    if((settings ->> 'adds')::boolean, feed, '') as layer,
    (settings ->> 'priority')::integer as priority,
    (settings ->> 'percent')::decimal(8, 4) as percent,
    list_sort(list_transform(
        map_entries((settings -> 'when')::map (varchar, varchar[])),
        lambda test: { 'name': test.key, 'wanted': list_sort(test.value) }
    )) as tests,
    coalesce(list_aggregate(
        list_transform(tests, lambda test: test.name || ' ' || array_to_string(test.wanted, ' or ')),
        'string_agg', ' and '
    ), '') as only_when
from {{ source('settings', 'feeds') }}
where (settings ->> 'kind') in ('rate_deck', 'destination_codes')

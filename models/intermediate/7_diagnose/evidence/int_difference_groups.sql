with calls as (
    select differences.claim_key, differences.topic, attributes.*
    from {{ ref('int_differences') }} as differences
    inner join {{ ref('int_overcharge_attributes') }} as attributes on differences.record_key = attributes.record_key
    where differences.layer in ('seconds', 'price')
)

select claim_key, topic, group_key
from ({{ in_groups('calls', 'claim_key, topic', ref('int_destination_prefixes')) }}) as grouped

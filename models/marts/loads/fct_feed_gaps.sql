select
    feed,
    kind,
    vendor,
    nullif(gap_from, timestamp '1900-01-01') as gap_from,
    nullif(gap_until, timestamp '9999-12-31') as gap_until,
    reason,
    is_edge
from {{ ref('int_feed_gaps') }}

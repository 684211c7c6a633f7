select
    {{ row_key('rejected') }} as row_key,
    rejected.batch_id,
    rejected.line,
    rejected.reason,
    rejected.raw_text
from {{ source('raw', 'rejected') }} as rejected

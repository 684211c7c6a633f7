select error_type, error_subtype, name, explanation
from {{ ref('error_types') }}

-- A missing explanation makes no amount wrong, so it does not stop the marts from being published.
{{ config(severity='warn') }}

select distinct errors.error_type, errors.error_subtype
from {{ ref('int_error_totals') }} as errors
anti join {{ ref('dim_error_types') }} as catalogue
    on errors.error_type = catalogue.error_type and errors.error_subtype is not distinct from catalogue.error_subtype

with errors as (
    select * from {{ ref('int_call_errors') }}
    union all by name
    select * from {{ ref('int_invoice_errors') }}
),

-- Records without ids can be equal in every way, so equal errors are numbered.
numbered as (
    select
        *,
        row_number() over (
            partition by vendor, subject, error_type, error_subtype = 'unstated' is true
            order by record_key, amount, line
        ) as twin_number
    from errors
)

select
    left(md5(concat_ws('|', vendor, subject, error_type, error_subtype = 'unstated' is true, twin_number)), 16)
        as error_id,
    * exclude (subject, twin_number)
from numbered

-- What the loader counted for each batch is what the models hold, over all of history.
with staged as (
    select batch_id, row_count as good_rows, 0 as rejected_rows from {{ ref('int_hourly_rows') }}
    union all
    select batch_id, row_count as good_rows, 0 as rejected_rows from {{ ref('int_deck_batches') }}
    union all
    select batch_id, 1 as good_rows, 0 as rejected_rows from {{ ref('stg_invoice_lines') }}
    union all
    select batch_id, 1 as good_rows, 0 as rejected_rows from {{ source('raw', 'inventory') }}
    union all
    select batch_id, 0 as good_rows, 1 as rejected_rows from {{ ref('fct_rejected_records') }}
),

counted as (
    select batch_id, sum(good_rows) as good_rows, sum(rejected_rows) as rejected_rows
    from staged
    group by batch_id
),

loaded as (
    select batch_id, vendor, file, records_loaded + records_duplicate as good_rows, records_rejected as rejected_rows
    from {{ ref('fct_load_batches') }}
    where status = 'loaded'
)

select coalesce(loaded.batch_id, counted.batch_id) as batch_id, loaded.vendor, loaded.file
from loaded
full join counted on loaded.batch_id = counted.batch_id
where
    loaded.good_rows is distinct from coalesce(counted.good_rows, 0)
    or loaded.rejected_rows is distinct from coalesce(counted.rejected_rows, 0)

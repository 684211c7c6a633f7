{{ config(materialized='view') }}

-- A view of the source, so that publishing can add the step that this very build completes.
select
    steps.batch_id,
    (row_number() over (
        partition by steps.batch_id order by steps.started_at, steps.finished_at, steps.step
    ))::integer as step_number,
    batches.feed,
    batches.file,
    steps.step,
    steps.started_at,
    steps.finished_at,
    steps.records,
    steps.error
from {{ source('ledger', 'batch_steps') }} as steps
inner join {{ ref('stg_batches') }} as batches on steps.batch_id = batches.batch_id

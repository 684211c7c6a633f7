with disagreements as (
    select batch_id, repeats_batch_id as standing_batch_id, 'CDRs' as about
    from {{ ref('int_repeated_rows') }}
    where is_order_unknown

    union

    select batch_id, unordered_batch_id as standing_batch_id, 'invoice ' || invoice_id as about
    from {{ ref('stg_invoice_lines') }}
    where unordered_batch_id is not null
)

select
    other.file,
    other.file || ' and ' || standing.file || ' give different figures for ' || min(disagreements.about)
    || ', and their names do not show which file is newer. The lower figures count.' as problem,
    'If one file is out of date, withdraw it: reconciler withdraw DIR ' || other.batch_id || ' (or '
    || standing.batch_id || ') --reason WHY. Or deliver the newer file again under the name of the older, '
    || 'with _corrected added.' as advice
from disagreements
inner join {{ ref('stg_batches') }} as other on disagreements.batch_id = other.batch_id
inner join {{ ref('stg_batches') }} as standing on disagreements.standing_batch_id = standing.batch_id
group by other.batch_id, other.file, standing.batch_id, standing.file

-- The calls behind one step, with each side's row.
with shown as not materialized (
    select
        file_rows.row_key, files.file, file_rows.line, file_rows.call_id, file_rows.began_at,
        number_shown(file_rows.caller_e164, file_rows.caller_text) as caller,
        number_shown(file_rows.callee_e164, file_rows.callee_text) as callee,
        calls.ms / 1000 as seconds,
        if(totals.is_priced, calls.charge, null) as charge
    from file_rows
    inner join (
        from calls
        where row_key in (select unnest([our_key, their_key]) from entries where cause = $cause)
    ) as calls on file_rows.row_key = calls.row_key
    inner join files on file_rows.batch_id = files.batch_id
    inner join totals on calls.is_ours = totals.is_ours
)

select ours.* exclude (row_key), theirs.* exclude (row_key), entries.ms / 1000, entries.charge
from entries
left join shown as ours on entries.our_key = ours.row_key
left join shown as theirs on entries.their_key = theirs.row_key
where entries.cause = $cause
order by entries.began_at, entries.our_key, entries.their_key

-- Rows of a loaded deck or invoice that a later version of the same file or table has corrected or deleted.
create table replaced_rows (
    batch_id integer not null,
    position integer not null,
    replaced_by integer not null, -- the later version's batch
    primary key (batch_id, position, replaced_by)
);

create index replaced_rows_by_version on replaced_rows (replaced_by);

-- What a new version left unclear about a batch. See src/reconciler/ledger/questions.py.
create table local_questions (
    batch_id integer primary key,
    question varchar not null,
    needs_a_person boolean not null,
    while_status varchar,
    asked_at timestamp not null
);

insert into local_questions
select
    batch_id,
    'a row left this hour of the table as a similar row came in ' || moved_to || ', and both count. '
    || 'If they are one call: reconciler withdraw DIR {latest} --reason WHY. If they are two: reconciler retry DIR {latest}',
    true,
    null,
    asked_at
from local_hours_in_doubt;

drop table local_hours_in_doubt;

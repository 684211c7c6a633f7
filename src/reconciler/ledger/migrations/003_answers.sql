-- The kinds of doubt that a decision answered on its claims. A decision with none overrules all their doubts.
create table answered_types (
    decision_id integer not null,
    doubt_type varchar not null
);

-- Claims that a person had answered or sent before claims needed proof. Those only sent have the decision_id 0.
create table carried_claims (
    decision_id integer not null,
    decision varchar not null,
    decided_by varchar not null,
    decided_at timestamp not null,
    reason varchar not null,
    claims varchar not null
);

insert into carried_claims
select 0, 'released', sent.recorded_by, sent.recorded_at, 'Sent in the dispute ' || dispute_id, claims
from dispute_claims
inner join (
    select vendor, dispute_id, min(event_id), recorded_by, recorded_at from dispute_events
    group by vendor, dispute_id
    having max(state = 'withdrawn') = 0
) as sent using (vendor, dispute_id);

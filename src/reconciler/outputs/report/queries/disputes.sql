with restatable as (
    select vendor, dispute_id, sum(restatable_amount) > 0 as can_be_escalated from fct_dispute_claims group by all
)
select
    sent_on, vendor, invoice_id, dispute_id, status, is_credit_missing, currency,
    claimed, recovered, denied, still_due,
    coalesce(can_be_escalated, false) as can_be_escalated
from dispute_cents
left join restatable using (vendor, dispute_id)
order by restatable.can_be_escalated is true or still_due > 0 desc, sent_on desc, vendor, dispute_id

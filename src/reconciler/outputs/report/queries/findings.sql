select
    vendor, invoice_id, standing, is_sent, progress, finding, cents as amount, findings.amount as exact_amount, currency,
    proof, evidence, pattern, first_date, last_date, calls, seen as held_because, doubt_id, decided_by, decision_reason, finding_id,
    finding_id in (select finding_id from shown_findings) as page_is_shown,
    overdue as overdue_credit
from stated_findings as findings
order by standing = 'dismissed', exact_amount + overdue desc, finding_id

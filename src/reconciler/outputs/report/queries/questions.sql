-- Doubts that have the same cause are listed together. Tax that follows other claims asks nothing.
with waiting as (
    select
        doubt_id, vendor, currency, sum(cents) as cents,
        string_agg(distinct invoice_id, ', ' order by invoice_id) as invoices
    from finding_cents
    where claim_status = 'held'
    group by all
)
select
    doubt_id, vendor, invoices, claims, coalesce(cents, 0) as waiting, currency, seen, innocent_reason, step, answer_lasts,
    examples as page_examples,
    doubt_type || seen as page_question
from fct_doubts
left join waiting using (doubt_id, vendor, currency)
where step is not null
order by max(amount) over (partition by doubt_type, seen) desc, doubt_type, seen, amount desc, doubt_id, currency

with invoiced as (
    select currency, sum(invoiced_amount) as invoiced from fct_invoice_reconciliation group by all
),
claims as (
    select
        currency,
        sum(found_amount) as found,
        sum(unclaimed_amount) filter (where is_worth_sending and dispute_by >= getvariable('today')) as to_claim,
        sum(unclaimed_amount) filter (where is_worth_sending and dispute_by < getvariable('today')) as too_late,
        sum(unclaimed_amount) filter (where dispute_by is null) as not_invoiced,
        sum(unclaimed_amount) filter (where dispute_by is not null and not is_worth_sending) as too_small,
        sum(held_amount) as held,
        sum(outstanding_amount) as awaited,
        sum(recovered_amount) as recovered
    from fct_recoveries
    group by all
)
select currency, coalesce(columns(* exclude currency), 0)
from (from invoiced full join claims using (currency))
order by invoiced desc, currency

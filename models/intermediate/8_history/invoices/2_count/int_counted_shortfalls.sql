select
    things.count_key,
    greatest(max(invoices.monthly_commitment) * any_value(things.months) - sum(invoices.committed_amount), 0)
        as quantity
from {{ ref('int_things_to_count') }} as things
inner join {{ ref('int_invoices') }} as invoices
    on
        things.vendor = invoices.vendor and not invoices.is_replaced
        and invoices.period_start >= things.period_start and invoices.period_end <= things.period_end
where things.source = 'invoices' and invoices.monthly_commitment is not null
group by things.count_key

-- The lines of the invoices that are shown. A long invoice shows first those that need a look, and then the largest.
select
    invoices.place,
    lines.*,
    amount > 0 and (check_status <> 'checked' or round(amount - expected_amount, 2) <> 0) as needs_a_look,
    count(*) over (partition by invoices.place) as total,
    count(*) over (partition by place, charge_key) as lines_of_charge,
    row_number() over (partition by place order by needs_a_look desc, abs(amount) desc, line, line_key) as rank
from fct_invoice_lines as lines
inner join (select vendor, invoice_id, place from shown_invoices) as invoices using (vendor, invoice_id)
order by rank, place
limit 1000

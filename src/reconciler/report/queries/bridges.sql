select invoices.place, steps.*
from fct_invoice_bridge as steps
inner join shown_invoices as invoices using (vendor, invoice_id)
order by invoices.place, steps.step_number

from shown_invoices order by place

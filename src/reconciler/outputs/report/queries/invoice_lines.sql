from fct_invoice_lines
select * exclude (line_key, charge_key)
order by vendor, invoice_id, file, line, line_key

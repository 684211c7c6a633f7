models:
  - name: int_invoices
    description: One row per invoice.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_invoice_days
    description: One row per day of a vendor's that an invoice covers.
    data_tests:
      - grain: {arguments: {columns: [vendor, vendor_date]}}

  - name: int_invoice_detail
    description: >
      One row per invoice, with the totals of the vendor's records behind it. shortfall says why they may not be all.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_invoice_errors
    description: One row per error on an invoice as a whole.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id, error_type]}}

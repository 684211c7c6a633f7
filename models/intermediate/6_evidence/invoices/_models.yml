models:
  - name: int_credit_candidates
    description: One row per credit line and dispute that its best evidence points to.
    data_tests:
      - grain: {arguments: {columns: [line_key, dispute_id]}}

  - name: int_line_prices
    description: One row per invoice line that a price or a tax in the vendor's terms fits, with that term.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}

  - name: int_loose_credits
    description: One row per credit that no dispute accounts for and invoice that it could be for.

  - name: int_uninvoiced_overcharges
    description: One row per day and kind of overcharge that an invoice may not have charged, with the amount.

  - name: int_standing_lines
    description: One row per invoice line that no later file has corrected, with its final type.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}

  - name: int_non_charges
    description: One row per invoice line that charges nothing, because it is a subtotal or a set-off.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}

  - name: int_invoice_lines
    description: One row per charge or credit on an invoice, in the contract's currency where there is a rate.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}

  - name: int_invoices
    description: >
      One row per invoice. is_comparable is false if it cannot be converted to the contract's currency, and
      is_replaced true if it was credited in full and issued anew. With has_no_records, its calls are checked line by line.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_usage_periods
    description: One row per invoice and period for which it bills usage.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id, period_start, period_end]}}

  - name: int_invoice_days
    description: One row per day of a vendor's that an invoice covers.
    data_tests:
      - grain: {arguments: {columns: [vendor, vendor_date]}}

  - name: int_invoice_shortfalls
    description: One row per invoice for whose usage the vendor's CDRs may be incomplete.

  - name: int_implying_invoices
    description: One row per invoice that charges more than its calls are worth, where their CDRs state no charge.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_invoice_detail
    description: One row per comparable invoice, with the columns of int_invoices and the totals of the vendor's CDRs behind it.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_invoice_usage
    description: >
      One row per invoice with usage, with the columns of int_invoice_detail, set against its CDRs. moved_amount is
      what it bills of an earlier invoice's CDRs, or, if negative, what it leaves to a later one.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

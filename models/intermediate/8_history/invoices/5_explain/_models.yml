models:
  - name: int_usage_errors
    description: One row per invoice that is above its CDRs, or whose calls are nearly all too long, in words.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id, error_type]}}

  - name: int_rent_errors
    description: One row per error in the rent for a number and period, in words.
    data_tests:
      - grain: {arguments: {columns: [vendor, subject, error_type, currency]}}

  - name: int_price_errors
    description: One row per line and error of int_line_checks, in words.
    data_tests:
      - grain: {arguments: {columns: [line_key, charge_key, error_type]}}

  - name: int_discount_errors
    description: One row per row of int_withheld_discounts, in words.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_invoice_claims
    description: >
      One row per error on an invoice other than tax, with its `proof`. An error that rests on our logs or our prices
      being complete has no proof until a person has confirmed them.

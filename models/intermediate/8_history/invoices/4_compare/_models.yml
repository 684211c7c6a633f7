models:
  - name: int_price_excesses
    description: One row per line, with what it bills above the contract's price for its stated quantity.
    data_tests:
      - grain: {arguments: {columns: [line_key, charge_key]}}

  - name: int_underbilled_charges
    description: One row per charge that bills less than we counted.
    data_tests:
      - grain: {arguments: {columns: [charge_key]}}

  - name: int_count_excesses
    description: One row per line, with what it bills above our count, after credits, late billing and other claims.
    data_tests:
      - grain: {arguments: {columns: [line_key, charge_key]}}

  - name: int_unbilled_traffic
    description: One row per period with no CDRs, with the cost of our calls that no line bills.
    data_tests:
      - grain: {arguments: {columns: [vendor, period_start, period_end]}}

  - name: int_line_checks
    description: One row per line, with its errors of arithmetic, price and quantity.
    data_tests:
      - grain: {arguments: {columns: [line_key, charge_key]}}

  - name: int_tolerated_padding
    description: One row per invoice whose calls are nearly all too long, each within the tolerance.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_other_periods
    description: One row per invoice that is above its CDRs, and equals the CDRs of another period.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_withheld_discounts
    description: One row per cycle whose invoices do not give all of its bundles and volume tiers.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle]}}

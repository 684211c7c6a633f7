models:
  - name: int_inventory_limits
    description: >
      One row per vendor and reason why our inventory may lack numbers, for periods that end before `ends_before`.
    data_tests:
      - grain: {arguments: {columns: [vendor, kind]}}

  - name: int_unread_decks
    description: One row per invoice whose period has a deck that is missing, unclear or not read in full.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}

  - name: int_count_holes
    description: >
      One row per count and known hole in its log or inventory. `more_quantity` is the most that the hole could hide, or
      null if that is not known.

  - name: int_other_counts
    description: One row per count and other way to count that gives `more_quantity`.

  - name: int_doubts_about_counts
    description: One row per claim and fact that puts our count in doubt.

  - name: int_doubts_about_lines
    description: One row per claim and fact that puts our reading of its line, or its price, in doubt.
    data_tests:
      - grain: {arguments: {columns: [claim_key, doubt_type]}}

  - name: int_doubts_about_usage
    description: One row per invoice above its CDRs and fact that could explain the difference.

  - name: int_doubts_about_rent
    description: One row per claim on a number's rent and fact that puts it in doubt.

  - name: int_doubts_about_discounts
    description: One row per claim on a bundle or tier and fact that puts it in doubt.

  - name: int_doubts_about_payment
    description: One row per claim and credit, commitment or other invoice that may already account for its money.

  - name: int_invoice_errors
    description: One row per error on an invoice other than tax, and claim status.
    data_tests:
      - grain: {arguments: {columns: [error_id]}}

  - name: int_tax_errors
    description: One row per invoice, tax and reason why the tax is too high.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id, tax_name, error_subtype]}}

  - name: int_line_errors
    description: One row per error on an invoice's own lines, with an id that outlasts rebuilds and people's decisions.
    data_tests:
      - grain: {arguments: {columns: [error_id]}}

models:
  - name: fct_invoice_bridge
    description: >
      One row per invoice and step from the invoiced amount to what we should pay. Steps of zero are left out.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id, step_number]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor that sent the invoice.
      - name: invoice_id
        data_type: varchar
        description: The vendor's id for the invoice.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: step_number
        data_type: integer
        description: The order of the steps, from 1.
      - name: step
        data_type: varchar
        description: >-
          An error type, or invoiced, credited, undercharged_calls, usage_not_invoiced, rounding, reversals,
          own_traffic, earlier_claims, unchecked or expected.
      - name: step_kind
        data_type: varchar
        description: >-
          The steps start, claimable, credit and end lead to the amount to pay. The steps held, dismissed, undercharge,
          rounding and other are for information, and are in memo_amount. The step unchecked changes no amount.
      - name: label
        data_type: varchar
        description: The step in words.
      - name: amount
        data_type: decimal(38, 8)
        description: The change to the amount to pay, negative for an overcharge. On the start and end steps, the total.
      - name: memo_amount
        data_type: decimal(38, 8)
        description: >-
          A difference that is shown for information, and does not change the amount to pay. Adding an invoice's
          memo_amount rows to its amount to pay gives contract_amount in fct_invoice_reconciliation.
      - name: unchecked_amount
        data_type: decimal(38, 8)
        description: On the step unchecked, the part of the payment for which we know no price.
      - name: running_amount
        data_type: decimal(38, 8)
        description: What is left to pay after the step.

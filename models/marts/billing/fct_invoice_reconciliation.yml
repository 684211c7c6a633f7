models:
  - name: fct_invoice_reconciliation
    description: One row per invoice, compared with the vendor's CDRs and the contract.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor that sent the invoice.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_vendors'), field: vendor}}
      - name: invoice_id
        data_type: varchar
        description: The vendor's id for the invoice.
      - name: issued_on
        data_type: date
        description: The date on the invoice.
      - name: period_start
        data_type: date
        description: >-
          The first day of the invoice's usage, in the vendor's time zone. Null if the invoice states no period.
      - name: period_end
        data_type: date
        description: >-
          The last day of the invoice's usage, in the vendor's time zone. Null if the invoice states no period.
      - name: currency
        data_type: varchar
        description: The currency of the amounts. It is the contract's, unless the invoice cannot be converted.
      - name: invoiced_amount
        data_type: decimal(38, 8)
        description: The total of the invoice's lines, after credits.
      - name: stated_currency
        data_type: varchar
        description: The currency that the invoice is written in. Null if it has several.
      - name: stated_amount
        data_type: decimal(38, 8)
        description: The invoice's total in stated_currency, before any conversion.
      - name: set_off_amount
        data_type: decimal(38, 8)
        description: >-
          Money that the vendor owes us and subtracts on this invoice, in the invoice's own currency. A set-off lowers
          the payment but not the cost, so no other amount includes it.
      - name: may_lack_lines
        data_type: boolean
        description: >-
          True if a row of the invoice file was rejected or the file is incomplete, so the totals may be too low.
      - name: usage_amount
        data_type: decimal(38, 8)
        description: The total of the invoice's usage lines.
      - name: vendor_records
        data_type: bigint
        description: The number of CDRs that belong to the invoice.
      - name: cdr_amount
        data_type: decimal(38, 8)
        description: The total charge of the invoice's CDRs. Null if the CDRs give no charges.
      - name: own_traffic_amount
        data_type: decimal(38, 8)
        description: >-
          The contract price of our calls that have no CDR. It is counted only while the invoice's CDRs are incomplete.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: >-
          The amount to pay: the invoiced amount minus the claimable errors that no later invoice has credited.
          fct_invoice_bridge shows the steps.
      - name: contract_amount
        data_type: decimal(38, 8)
        description: >-
          What the invoice would be if every error were corrected, including held errors, dismissed errors and
          undercharges. Credits for earlier disputes are left out.
      - name: claimable_amount
        data_type: decimal(38, 8)
        description: The total of the invoice's errors that have evidence and can be disputed.
        data_tests: [not_null]
      - name: held_amount
        data_type: decimal(38, 8)
        description: The total of the invoice's errors that are held until a question is answered.
        data_tests: [not_null]
      - name: dismissed_amount
        data_type: decimal(38, 8)
        description: The total of the invoice's errors that a person dismissed.
      - name: unchecked_amount
        data_type: decimal(38, 8)
        description: >-
          The invoice's charges for which we know no price. fct_invoice_lines.advice says how to get each line checked.
      - name: partly_checked_amount
        data_type: decimal(38, 8)
        description: >-
          The invoice's charges that were checked only in part, such as a line whose price is checked but whose quantity
          is not.
      - name: detail_shortfall
        data_type: varchar
        description: Why some of the invoice's CDRs may be missing. Null if there is no sign of missing CDRs.
      - name: unconverted_currencies
        data_type: varchar
        description: >-
          The invoice's currencies for which the contract gives no exchange rate. Lines in these currencies are not
          checked.
      - name: dispute_by
        data_type: date
        description: The last day for a dispute, counted from the period's end if the invoice has no date.

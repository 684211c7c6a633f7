models:
  - name: fct_recoveries
    description: >
      One row per invoice and currency with errors or disputes: found, claimed and recovered.
      Errors whose invoice is not loaded yet share a row with no invoice_id.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id, currency]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor that overcharged.
      - name: invoice_id
        data_type: varchar
        description: The invoice with the errors. Recoveries count here, whichever invoice carried the credit.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: found_amount
        data_type: decimal(38, 8)
        description: >-
          The current total of the invoice's errors. It equals the held, dismissed, unclaimed and claimed amounts, minus
          lapsed_amount.
      - name: held_amount
        data_type: decimal(38, 8)
        description: The errors that are held until a question is answered, and are in no sent pack.
      - name: dismissed_amount
        data_type: decimal(38, 8)
        description: The errors that a person dismissed, and that are in no sent pack.
      - name: unclaimed_amount
        data_type: decimal(38, 8)
        description: The errors that are claimable, and are in no sent pack.
      - name: claimed_amount
        data_type: decimal(38, 8)
        description: The amount claimed in sent packs that are not withdrawn. An escalation does not add to this amount.
      - name: lapsed_amount
        data_type: decimal(38, 8)
        description: >-
          The amount that was claimed, but is no longer among the invoice's errors. Negative if claimed errors moved
          here from another invoice.
      - name: recovered_amount
        data_type: decimal(38, 8)
        description: The amount that the vendor has credited.
      - name: refused_amount
        data_type: decimal(38, 8)
        description: The amount that the vendor denied, and that has not been escalated or recovered since.
      - name: outstanding_amount
        data_type: decimal(38, 8)
        description: The amount that was claimed, and is neither denied nor recovered.
      - name: escalated_amount
        data_type: decimal(38, 8)
        description: >-
          The part of outstanding_amount that was denied and then escalated, and waits for the vendor's answer.
      - name: overdue_amount
        data_type: decimal(38, 8)
        description: The part of outstanding_amount for which an agreed credit has not come.
      - name: dispute_by
        data_type: date
        description: The last day for a dispute.
      - name: dispute_minimum
        data_type: decimal(38, 8)
        description: The least claim that is worth sending. A percentage in the settings is applied to this invoice.
      - name: is_worth_sending
        data_type: boolean
        description: >-
          True if the invoice is loaded, and unclaimed_amount is at least dispute_minimum and at least half a cent.

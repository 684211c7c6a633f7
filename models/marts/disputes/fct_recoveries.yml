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
        description: Who overcharged.
      - name: invoice_id
        data_type: varchar
        description: The invoice with the errors. Recoveries count here, whichever invoice carried the credit.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: found_amount
        data_type: decimal(38, 8)
        description: Its errors as they now stand. Equals held + dismissed + unclaimed + claimed - lapsed.
      - name: held_amount
        data_type: decimal(38, 8)
        description: Not proved, and not claimed.
      - name: dismissed_amount
        data_type: decimal(38, 8)
        description: Given up by a person, and not claimed.
      - name: unclaimed_amount
        data_type: decimal(38, 8)
        description: Claimable, and in no sent pack.
      - name: claimed_amount
        data_type: decimal(38, 8)
        description: In sent packs, except withdrawn ones. An escalation adds nothing to it.
      - name: lapsed_amount
        data_type: decimal(38, 8)
        description: Claimed, but no longer among the invoice's errors. Negative where claimed errors moved here.
      - name: recovered_amount
        data_type: decimal(38, 8)
        description: Credited.
      - name: refused_amount
        data_type: decimal(38, 8)
        description: Claimed, and turned down.
      - name: outstanding_amount
        data_type: decimal(38, 8)
        description: Claimed, and neither refused nor recovered.
      - name: escalated_amount
        data_type: decimal(38, 8)
        description: The part of the outstanding amount that was denied, and that an escalation restates.
      - name: overdue_amount
        data_type: decimal(38, 8)
        description: The part of the outstanding amount that is a missing credit.
      - name: dispute_by
        data_type: date
        description: The last day for a dispute.
      - name: dispute_minimum
        data_type: decimal(38, 8)
        description: The least claim that is worth sending. A percentage in the settings is applied to this invoice.
      - name: is_worth_sending
        data_type: boolean
        description: The invoice is loaded, and its unclaimed amount reaches the minimum and half a cent.

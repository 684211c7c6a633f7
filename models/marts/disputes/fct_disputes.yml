models:
  - name: fct_disputes
    description: One row per pack that was sent, with its escalations, the vendor's answers and the money recovered.
    data_tests:
      - grain: {arguments: {columns: [vendor, dispute_id]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor to which the pack was sent.
      - name: dispute_id
        data_type: varchar
        description: Our reference, as the pack states it.
      - name: invoice_id
        data_type: varchar
        description: The disputed invoice.
      - name: status
        data_type: varchar
        description: >-
          sent, part_answered, accepted, rejected (the vendor denied every claim), escalated, part_credited, credited or
          withdrawn.
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values:
                  [sent, part_answered, accepted, rejected, escalated, part_credited, credited, withdrawn]
      - name: sent_on
        data_type: date
        description: The day on which the pack was sent.
      - name: answered_on
        data_type: date
        description: When the vendor last answered.
      - name: credit_due_on
        data_type: date
        description: The agreed credit is due on the first invoice issued on or after this day.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: claimed_amount
        data_type: decimal(38, 8)
        description: What the pack claims. It never changes.
      - name: agreed_amount
        data_type: decimal(38, 8)
        description: >-
          The amount that the vendor accepted. 0 if the vendor denied every claim, and null until the vendor answers.
      - name: recovered_amount
        data_type: decimal(38, 8)
        description: >-
          The total of the credit lines linked to the dispute, or the credit that a person recorded if that is higher.
      - name: refused_amount
        data_type: decimal(38, 8)
        description: The amount that the vendor denied, and that has not been escalated or recovered since.
      - name: outstanding_amount
        data_type: decimal(38, 8)
        description: >-
          The amount that is agreed, escalated or unanswered, minus recovered_amount. Less than a cent counts as 0.
      - name: escalated_amount
        data_type: decimal(38, 8)
        description: >-
          The part of outstanding_amount that was denied and then escalated, and waits for the vendor's answer.
      - name: is_credit_missing
        data_type: boolean
        description: True if the dispute has a claimable credit_missing error, because an agreed credit has not come.
      - name: overdue_amount
        data_type: decimal(38, 8)
        description: The agreed credit that is missing.
      - name: pack_folder
        data_type: varchar
        description: The frozen copy of the pack, relative to the workspace.
      - name: manifest_sha256
        data_type: varchar
        description: The hash of the pack's manifest.

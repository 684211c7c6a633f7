models:
  - name: fct_denials
    description: >-
      One row per dispute, reason for denial and error type. Denied money is counted in only one row, and in only one of
      the three amounts.
    data_tests:
      - grain: {arguments: {columns: [vendor, dispute_id, reason, error_type]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor that the dispute is with.
      - name: dispute_id
        data_type: varchar
        description: The dispute, in fct_disputes.
      - name: invoice_id
        data_type: varchar
        description: The disputed invoice.
      - name: reason
        data_type: varchar
        description: >-
          The vendor's latest reason for the denial. Spellings that differ only in letter case or a full stop count as
          one reason.
      - name: error_type
        data_type: varchar
        description: The cause that we claimed. Null for a lump sum, or where later files disproved the claim.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: claims
        data_type: bigint
        description: How many claims were denied, in whole or in part. 0 for a lump sum.
      - name: denied_amount
        data_type: decimal(38, 8)
        description: The amount that is still denied, and has not been escalated.
      - name: escalated_amount
        data_type: decimal(38, 8)
        description: The amount that was denied and then escalated, and waits for the vendor's answer.
      - name: overturned_amount
        data_type: decimal(38, 8)
        description: The amount that the vendor first denied, and later accepted or credited.

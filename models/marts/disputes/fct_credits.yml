models:
  - name: fct_credits
    description: >-
      One row per credit line on an invoice and dispute that the credit pays. A credit that pays no dispute has one row.
    data_tests:
      - grain: {arguments: {columns: [credit_key, dispute_id]}}
    columns:
      - name: credit_key
        data_type: bigint
        description: Identifies the credit line.
      - name: vendor
        data_type: varchar
        description: The vendor that gave the credit.
      - name: invoice_id
        data_type: varchar
        description: The invoice that contains the credit line.
      - name: description
        data_type: varchar
        description: The line's text.
      - name: reference
        data_type: varchar
        description: The line's reference.
      - name: dispute_id
        data_type: varchar
        description: The dispute that the credit pays. Null if no dispute could be identified.
      - name: tied_by
        data_type: varchar
        description: >-
          What links the credit to the dispute: the line's reference, description or amount.
      - name: amount
        data_type: decimal(38, 8)
        description: >-
          The credit, or this dispute's share of the credit, as a positive amount. Negative if the line takes a credit
          back.
      - name: currency
        data_type: varchar
        description: The currency of the amount.
      - name: file
        data_type: varchar
        description: The invoice's file.
      - name: line
        data_type: integer
        description: The line number in the invoice file, from 1.

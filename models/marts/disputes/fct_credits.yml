models:
  - name: fct_credits
    description: >
      One row per credit line on an invoice and dispute that it pays. A line that pays none has one row.
    data_tests:
      - grain: {arguments: {columns: [credit_key, dispute_id]}}
    columns:
      - name: credit_key
        data_type: bigint
        description: Identifies the credit line.
      - name: vendor
        data_type: varchar
        description: Who gave the credit.
      - name: invoice_id
        data_type: varchar
        description: The invoice that carries it.
      - name: description
        data_type: varchar
        description: The line's text.
      - name: reference
        data_type: varchar
        description: The line's reference.
      - name: dispute_id
        data_type: varchar
        description: The dispute that it pays. Null if none could be told.
      - name: tied_by
        data_type: varchar
        description: reference, description or amount.
      - name: amount
        data_type: decimal(38, 8)
        description: The credit, or this dispute's share of it, as a positive amount. Negative if it takes a credit back.
      - name: currency
        data_type: varchar
        description: The currency of the amount.
      - name: file
        data_type: varchar
        description: The invoice's file.
      - name: line
        data_type: integer
        description: The physical line, from 1.

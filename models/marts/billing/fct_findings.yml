models:
  - name: fct_findings
    description: >
      One row per invoice, cause and claim status, with the errors of one kind stated in a sentence.
    data_tests:
      - grain: {arguments: {columns: [finding_id]}}
    columns:
      - name: finding_id
        data_type: varchar
        description: Identifies the finding. fct_vendor_errors refers to it.
      - name: vendor
        data_type: varchar
        description: Who overcharged.
      - name: invoice_id
        data_type: varchar
        description: The invoice that bills the errors. Null until that invoice is loaded.
      - name: error_type
        data_type: varchar
        description: The cause, as in dim_error_types.
      - name: error_subtype
        data_type: varchar
        description: A finer reading of the cause.
      - name: error_type_id
        data_type: varchar
        description: Joins to dim_error_types.
        data_tests:
          - relationships: {arguments: {to: ref('dim_error_types'), field: error_type_id}}
      - name: claim_status
        data_type: varchar
        description: The status of each of its errors.
      - name: proof
        data_type: varchar
        description: For a claimable finding, the proof of its largest error. fct_vendor_errors lists the kinds.
      - name: evidence
        data_type: varchar
        description: That proof in figures.
      - name: pattern
        data_type: varchar
        description: The group of calls in which its largest error lies, if the errors follow a pattern.
      - name: doubt_id
        data_type: varchar
        description: For a held finding, its question in fct_doubts.
      - name: currency
        data_type: varchar
        description: The currency of the amount.
      - name: first_date
        data_type: date
        description: The vendor's day of the first call. For invoice lines, the first day of the cycle.
      - name: last_date
        data_type: date
        description: The vendor's day of the last call. For invoice lines, the first day of the cycle.
      - name: calls
        data_type: bigint
        description: How many vendor records it concerns. 0 for invoice lines.
      - name: amount
        data_type: decimal(38, 8)
        description: The sum of its errors.
      - name: statement
        data_type: varchar
        description: The finding as a person would state it.

models:
  - name: fct_findings
    description: >-
      One row per invoice, cause and claim status, with all those errors stated in one sentence. Held errors have one
      row per question.
    data_tests:
      - grain: {arguments: {columns: [finding_id]}}
    columns:
      - name: finding_id
        data_type: varchar
        description: Identifies the finding. fct_vendor_errors refers to it.
      - name: vendor
        data_type: varchar
        description: The vendor that overcharged.
      - name: invoice_id
        data_type: varchar
        description: The invoice that bills the errors. Null until that invoice is loaded.
      - name: error_type
        data_type: varchar
        description: The cause, as in dim_error_types.
      - name: error_subtype
        data_type: varchar
        description: A more exact cause, such as hung_call or ring_time. Null if only the error type is known.
      - name: error_type_id
        data_type: varchar
        description: Joins to dim_error_types.
        data_tests:
          - relationships: {arguments: {to: ref('dim_error_types'), field: error_type_id}}
      - name: claim_status
        data_type: varchar
        description: claimable, held or dismissed. All the errors of a finding have the same status.
      - name: proof
        data_type: varchar
        description: >-
          For a claimable finding, the kind of evidence for its largest error. fct_vendor_errors.proof lists the kinds.
      - name: evidence
        data_type: varchar
        description: For a claimable finding, the figures that support its largest error.
      - name: pattern
        data_type: varchar
        description: >-
          The group of calls that differ in the same way as the finding's largest error. Null if there is no pattern.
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
        description: The number of CDRs in the finding. 0 for a finding about invoice lines.
      - name: amount
        data_type: decimal(38, 8)
        description: The total of the finding's errors.
      - name: statement
        data_type: varchar
        description: The finding in one sentence, with the number of calls or lines and the amount.

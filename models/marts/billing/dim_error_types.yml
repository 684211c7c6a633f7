models:
  - name: dim_error_types
    description: >
      One row per error type and subtype, with a plain explanation.
    data_tests:
      - grain: {arguments: {columns: [error_type, error_subtype]}}
    columns:
      - name: error_type_id
        data_type: varchar
        description: The key of this table. Joins to fct_vendor_errors and fct_findings.
      - name: error_type
        data_type: varchar
        description: The cause of an overcharge, as in fct_vendor_errors.
      - name: error_subtype
        data_type: varchar
        description: A more exact cause, such as hung_call. Null on the row that describes the whole error type.
      - name: name
        data_type: varchar
        description: A short name for reports.
      - name: explanation
        data_type: varchar
        description: What the error is, and what is claimed for it.

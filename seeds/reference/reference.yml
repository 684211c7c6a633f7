seeds:
  - name: call_statuses
    description: One row per call status that says whether the call was answered, in lower case with spaces.
    config: {column_types: {status: varchar}}
    data_tests:
      - grain: {arguments: {columns: [status]}}

  - name: common_increments
    description: One row per pair of billing increments that vendors commonly use.
    data_tests:
      - grain: {arguments: {columns: [first_s, next_s]}}

  - name: error_types
    description: >
      One row per error type and subtype, with its name and explanation. `practice` completes a finding's
      "Calls to +1305 ...", and is empty where the error is on an invoice line or its type's wording serves.
    data_tests:
      - grain: {arguments: {columns: [error_type, error_subtype]}}

models:
  - name: int_differences
    description: One row per error on a call, with the way in which its CDR differs and the figures that evidence needs.
    data_tests:
      - unique_key: {arguments: {column: claim_key}}

  - name: int_difference_groups
    description: One row per error on a call and group that the call belongs to.

  - name: int_group_counts
    description: One row per topic, day and group that has an error, with its calls and how many of them differ.
    data_tests:
      - grain: {arguments: {columns: [topic, group_key, day]}}

  - name: int_patterns
    description: One row per topic and group in which far more calls differ than chance would give.
    data_tests:
      - grain: {arguments: {columns: [topic, group_key]}}

  - name: int_difference_patterns
    description: One row per error that lies in a pattern. The pattern is named if it describes the errors well.
    data_tests:
      - unique_key: {arguments: {column: claim_key}}

  - name: int_open_terms
    description: One row per CDR whose charge could be right by a term that the settings leave out.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_controls
    description: One row per error that is an exception among similar calls, with the figures.
    data_tests:
      - unique_key: {arguments: {column: claim_key}}

  - name: int_contradictions
    description: One row per error in which the vendor contradicts its own documents or a stated term, with the figures.
    data_tests:
      - unique_key: {arguments: {column: claim_key}}

  - name: int_call_proofs
    description: One row per error on a call, with its proof if it has one.
    data_tests:
      - unique_key: {arguments: {column: claim_key}}

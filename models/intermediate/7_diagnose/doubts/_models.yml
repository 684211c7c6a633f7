models:
  - name: int_doubts_about_logs
    description: One row per error and fact that shows a hole in our logs.

  - name: int_doubts_about_matches
    description: One row per error and fact that shows another way to match its CDR.

  - name: int_doubts_about_prices
    description: One row per error and fact that leaves its price open.

  - name: int_doubts_about_evidence
    description: One row per error that has no proof, with the question that it waits for.
    data_tests:
      - unique_key: {arguments: {column: claim_key}}

  - name: int_call_doubts
    description: One row per error on a call and doubt. doubted_amount is the part that the doubt reaches, or null for all.

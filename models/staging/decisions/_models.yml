models:
  - name: stg_claim_decisions
    description: One row per error that a person released or dismissed, with the latest decision.
    data_tests:
      - grain: {arguments: {columns: [error_id]}}

  - name: stg_dispute_claims
    description: One row per sent pack and claim, with the vendor's latest word on it over all the escalations.
    data_tests:
      - grain: {arguments: {columns: [vendor, dispute_id, claim_id]}}

  - name: stg_sent_disputes
    description: One row per sent pack, with what people recorded of it.
    data_tests:
      - grain: {arguments: {columns: [vendor, dispute_id]}}

  - name: stg_doubt_answers
    description: One row per doubt that a person has answered for good.

models:
  - name: dim_doubt_types
    description: One row per kind of doubt that can hold a claim.
    data_tests:
      - grain: {arguments: {columns: [doubt_type]}}
    columns:
      - name: doubt_type
        data_type: varchar
        description: Joins to fct_doubts and fct_vendor_errors.
      - name: name
        data_type: varchar
        description: The doubt in a few words.
      - name: premise
        data_type: varchar
        description: The assumption behind a claim that this doubt makes uncertain.
      - name: hold_reason
        data_type: varchar
        description: The broad group to which this kind of doubt belongs, as in fct_vendor_errors.hold_reason.
      - name: innocent_reason
        data_type: varchar
        description: How the vendor's charge could be correct, although it looks like an overcharge.
      - name: step
        data_type: varchar
        description: >-
          What to do to answer the question. Null if the claim only waits for other claims, as the tax on held claims
          does.
      - name: answer_lasts
        data_type: boolean
        description: True if releasing or dismissing the doubt also decides later claims with the same doubt.

  - name: fct_doubts
    description: >
      One row per open question, vendor and currency, with the claims that wait for the answer. A question about one
      of our logs has the same doubt_id for every vendor. A claim with several doubts is counted under the first, so
      the amounts add up to all that is held.
    data_tests:
      - grain: {arguments: {columns: [doubt_id, vendor, currency]}}
    columns:
      - name: doubt_id
        data_type: varchar
        description: Names the question to `reconciler release` and `dismiss`. Joins to fct_vendor_errors.
      - name: vendor
        data_type: varchar
        description: The vendor whose claims are held.
      - name: doubt_type
        data_type: varchar
        description: The kind of doubt, in dim_doubt_types.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_doubt_types'), field: doubt_type}}
      - name: currency
        data_type: varchar
        description: The currency of the amount.
      - name: seen
        data_type: varchar
        description: What was found in the files that raises the question. It describes the largest of the held claims.
      - name: examples
        data_type: varchar
        description: Up to three calls to check on the switch, with their lines in the vendor's files.
      - name: first_date
        data_type: date
        description: >-
          The day of the earliest held claim, in the vendor's time zone. For an invoice line, the first day of the
          cycle.
      - name: last_date
        data_type: date
        description: >-
          The day of the latest held claim, in the vendor's time zone. For an invoice line, the first day of the cycle.
      - name: claims
        data_type: bigint
        description: The number of claims that are held until the question is answered.
      - name: amount
        data_type: decimal(38, 8)
        description: The total of the claims that are held until the question is answered.
      - name: hold_reason
        data_type: varchar
        description: The broad group to which this kind of doubt belongs, as in fct_vendor_errors.hold_reason.
      - name: innocent_reason
        data_type: varchar
        description: How the vendor's charge could be correct, although it looks like an overcharge.
      - name: step
        data_type: varchar
        description: >-
          What to do to answer the question. Null if the claim only waits for other claims, as the tax on held claims
          does.
      - name: answer_lasts
        data_type: boolean
        description: True if releasing or dismissing the doubt also decides later claims with the same doubt.

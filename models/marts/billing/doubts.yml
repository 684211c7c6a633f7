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
        description: What a claim takes for granted, and this calls into question.
      - name: hold_reason
        data_type: varchar
        description: The broader reason that fct_vendor_errors gives.
      - name: innocent_reason
        data_type: varchar
        description: How an honest vendor comes to look so.
      - name: step
        data_type: varchar
        description: What settles it. Null where it follows other claims.
      - name: answer_lasts
        data_type: boolean
        description: Releasing or dismissing the doubt decides later claims in it too.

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
        description: Whose claims wait.
      - name: doubt_type
        data_type: varchar
        description: The kind of doubt, in dim_doubt_types.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_doubt_types'), field: doubt_type}}
      - name: currency
        data_type: varchar
        description: Of the amount.
      - name: seen
        data_type: varchar
        description: What in the files raises the question, for the largest of its claims.
      - name: examples
        data_type: varchar
        description: Up to three calls to check on the switch, with their lines in the vendor's files.
      - name: first_date
        data_type: date
        description: The vendor's day of its first claim.
      - name: last_date
        data_type: date
        description: The vendor's day of its last claim.
      - name: claims
        data_type: bigint
        description: How many claims wait.
      - name: amount
        data_type: decimal(38, 8)
        description: The money that waits.
      - name: hold_reason
        data_type: varchar
        description: The broader reason that fct_vendor_errors gives.
      - name: innocent_reason
        data_type: varchar
        description: How an honest vendor comes to look so.
      - name: step
        data_type: varchar
        description: What settles it. Null where it follows other claims.
      - name: answer_lasts
        data_type: boolean
        description: Releasing or dismissing the doubt decides later claims in it too.

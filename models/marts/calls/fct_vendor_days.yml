models:
  - name: fct_vendor_days
    description: One row per vendor and UTC day, with the totals of fct_call_reconciliation.
    data_tests:
      - grain: {arguments: {columns: [vendor, call_date]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor that carried the calls. Null if the trunk belongs to no known vendor.
      - name: call_date
        data_type: date
        description: The UTC day.
      - name: own_calls
        data_type: bigint
        description: Our calls, answered or not.
      - name: answered_calls
        data_type: bigint
        description: Our answered calls.
      - name: vendor_records
        data_type: bigint
        description: The number of the vendor's CDRs.
      - name: pairs
        data_type: bigint
        description: The number of CDRs that are matched with a call of ours.
      - name: ambiguous_pairs
        data_type: bigint
        description: Pairs for which another pairing was nearly as likely.
      - name: unbilled_calls
        data_type: bigint
        description: Our answered calls that have no CDR.
      - name: unrated_records
        data_type: bigint
        description: The number of matched CDRs that have a charge but no rate in the deck.
      - name: billed_seconds
        data_type: bigint
        description: Seconds billed.
      - name: billed_amount
        data_type: decimal(38, 8)
        description: The total charge of the CDRs. Null if the CDRs give no charges.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: >-
          The contract price of the calls, including our calls that have no CDR, as in fct_call_reconciliation.
      - name: unbilled_amount
        data_type: decimal(38, 8)
        description: The part of expected_amount that is for our answered calls with no CDR.
      - name: unrated_amount
        data_type: decimal(38, 8)
        description: The charges of calls that no rate covers.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.

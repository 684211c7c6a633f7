models:
  - name: fct_vendor_behaviour
    description: >-
      One row per vendor and UTC day, with the terms that the vendor really applies beside the contract's terms. They
      are inferred from up to 100 matched CDRs. An observed value is null if no value explains most of these CDRs.
    data_tests:
      - grain: {arguments: {columns: [vendor, call_date]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor whose CDRs were sampled.
      - name: call_date
        data_type: date
        description: The UTC day of the calls.
      - name: sampled_records
        data_type: bigint
        description: The number of CDRs in the sample.
      - name: contract_increments
        data_type: varchar
        description: The increments that the settings or the deck give these calls, such as 6/6.
      - name: observed_increments
        data_type: varchar
        description: The increments that explain most of the billed seconds.
      - name: increments_share
        data_type: decimal(4, 3)
        description: >-
          The share of sampled CDRs that the best-fitting increments explain. Null if the CDRs give no billed seconds.
      - name: contract_decimals
        data_type: integer
        description: The decimals of a charge by the settings.
      - name: observed_decimals
        data_type: integer
        description: The decimals that explain most of the charges.
      - name: contract_rounding
        data_type: varchar
        description: up, half_up or down, by the settings.
      - name: observed_rounding
        data_type: varchar
        description: The rounding that explains most of the charges.
      - name: rounding_share
        data_type: decimal(4, 3)
        description: The share of charges that the best decimals and rounding give exactly, at the contract's rates.
      - name: contract_deck
        data_type: varchar
        description: The deck files in force for these calls.
      - name: observed_deck
        data_type: varchar
        description: The deck file whose rates explain most of the charges, whether or not it was in force.
      - name: deck_share
        data_type: decimal(4, 3)
        description: The share of charges that the best deck explains.
      - name: clock_offset_seconds
        data_type: double
        description: How far the vendor's timestamps are ahead of ours. fct_vendor_clocks has the detail.
      - name: departs_from_contract
        data_type: boolean
        description: >-
          True if an observed term differs from a stated term, or if the deck in force does not explain most charges.

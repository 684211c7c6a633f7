models:
  - name: fct_cycle_figures
    description: One row per vendor, cycle and figure, with the value at closing and the value now.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle, currency, figure]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: figure
        data_type: varchar
        description: >-
          invoiced, billed (the CDRs' charges), expected (the contract price of the CDRs), accrued, claimable or held.
      - name: is_closed
        data_type: boolean
        description: True if the cycle is closed.
      - name: closed_by
        data_type: varchar
        description: Who closed the cycle.
      - name: closed_at
        data_type: timestamp
        description: When the cycle was closed, in UTC.
      - name: amount
        data_type: decimal(38, 8)
        description: The figure to report. Frozen if the cycle is closed.
      - name: adjustment_amount
        data_type: decimal(38, 8)
        description: What has changed since the close. 0 for an open cycle.
      - name: current_amount
        data_type: decimal(38, 8)
        description: The figure from all that is loaded now.

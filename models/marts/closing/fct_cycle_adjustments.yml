models:
  - name: fct_cycle_adjustments
    description: >
      One row per figure of a closed cycle that changed, and later cycle in which the change is booked.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle, currency, figure, booked_in_cycle]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor.
      - name: billing_cycle
        data_type: date
        description: The closed cycle whose figure changed.
      - name: currency
        data_type: varchar
        description: The currency of the amount.
      - name: figure
        data_type: varchar
        description: As in fct_cycle_figures.
      - name: booked_in_cycle
        data_type: date
        description: The cycle after the vendor's latest closed one, at the time of the change.
      - name: is_frozen
        data_type: boolean
        description: That cycle is now closed too.
      - name: amount
        data_type: decimal(38, 8)
        description: The change.

models:
  - name: fct_cycle_adjustments
    description: One row per changed figure of a closed cycle, and per later cycle in which the change is booked.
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
        description: The name of the figure that changed, as in fct_cycle_figures.
      - name: booked_in_cycle
        data_type: date
        description: >-
          The cycle in which the change is booked. It follows the vendor's latest closed cycle at the time of the
          change.
      - name: is_frozen
        data_type: boolean
        description: True if booked_in_cycle is now closed too, so this adjustment can no longer change.
      - name: amount
        data_type: decimal(38, 8)
        description: The amount by which the figure changed.

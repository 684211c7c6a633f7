models:
  - name: fct_inventory_gaps
    description: >-
      One row per number, vendor and way in which our inventory, the rental lines and the traffic disagree. If a number
      has several gaps, its rent is shown once, on the most serious gap.
    data_tests:
      - grain: {arguments: {columns: [number, vendor, gap_type]}}
    columns:
      - name: number
        data_type: varchar
        description: The number in E.164, or a short code as written.
      - name: vendor
        data_type: varchar
        description: The vendor to contact about the gap. Null if the inventory names none.
      - name: gap_type
        data_type: varchar
        description: >
          billed_not_held, held_not_billed, rented_idle, traffic_after_release, billed_twice or overlapping_holders.
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values:
                  [billed_not_held, held_not_billed, rented_idle, traffic_after_release, billed_twice,
                  overlapping_holders]
      - name: amount
        data_type: decimal(38, 8)
        description: >-
          The monthly rent that the gap concerns. 0 if another gap of the number shows the rent, and null if no rent is
          known. Claims are in fct_vendor_errors.
      - name: currency
        data_type: varchar
        description: The currency of the amount.
      - name: account
        data_type: varchar
        description: The account that holds or last held the number.
      - name: first_date
        data_type: date
        description: The first day of the gap. Null if the gap has no known beginning.
      - name: last_date
        data_type: date
        description: The last day of the gap. Null if the gap has no known end.
      - name: explanation
        data_type: varchar
        description: The gap in words.
      - name: file
        data_type: varchar
        description: The invoice or inventory file that shows the gap.
      - name: line
        data_type: integer
        description: The line number in the invoice or inventory file.

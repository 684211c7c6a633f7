models:
  - name: int_days_to_match
    description: >
      One row per vendor and UTC day, with the span of time whose calls and CDRs it is matched with.
    data_tests:
      - grain: {arguments: {columns: [vendor, day]}}

models:
  - name: int_days_to_match
    description: >
      One row per vendor and UTC day, with the times that it reads, and the span of the day and of any long call that
      touches it.
    data_tests:
      - grain: {arguments: {columns: [vendor, day]}}

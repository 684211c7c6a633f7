models:
  - name: int_call_attributes
    description: >
      One row per CDR, and per unanswered call without one. It has the attributes by which calls are grouped, and says
      how the CDR differs from what we expect.

  - name: int_overcharge_attributes
    description: One row per overcharged CDR, with its attributes.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_group_days
    description: >
      One row per vendor, UTC day and group of calls, such as the calls to one destination. For each kind of difference
      it counts the calls that could differ and the calls that do.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, group_key]}}

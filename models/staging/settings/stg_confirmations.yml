models:
  - name: stg_confirmations
    description: One row per vendor and thing that a person has confirmed as complete, prices or logs, with its last day.
    data_tests:
      - grain: {arguments: {columns: [vendor, rests_on]}}

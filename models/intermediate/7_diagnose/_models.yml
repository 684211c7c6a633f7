models:
  - name: int_days_to_diagnose
    description: >
      One row per vendor and UTC day, with the first and last day whose evidence can bear on its errors.
    data_tests:
      - grain: {arguments: {columns: [vendor, day]}}

  - name: int_overcharges_to_diagnose
    description: One row per overcharged record on those days.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_call_errors
    description: One row per overcharged record, cause and claim status, with an id that outlasts rebuilds.
    data_tests:
      - grain: {arguments: {columns: [error_id]}}

  - name: int_daily_errors
    description: >
      One row per UTC day, vendor's day, finding and doubt. records counts each record once for each claim status.

  - name: int_unclaimed_costs
    description: One row per day, destination and account, with its overcharges that are held or dismissed.

  - name: int_unlogged_fraud
    description: One row per vendor and UTC day with CDRs that are in none of our logs and look like toll fraud.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, currency]}}

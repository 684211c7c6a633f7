models:
  - name: int_things_to_count
    description: One row per charge and price whose quantity we can count, with the `source` to count it in.
    data_tests:
      - grain: {arguments: {columns: [count_key]}}

  - name: int_counted_calls
    description: One row per count and row of hourly traffic in our call logs, in or beside its period.

  - name: int_counted_events
    description: One row per count, file and hour of our usage logs, in or beside its period.

  - name: int_counted_numbers
    description: One row per count of the numbers in our inventory.
    data_tests:
      - grain: {arguments: {columns: [count_key]}}

  - name: int_counted_short_calls
    description: One row per count of short calls in the CDRs.
    data_tests:
      - grain: {arguments: {columns: [count_key]}}

  - name: int_counted_shortfalls
    description: One row per shortfall line, with what the period's invoices fall short of the commitment.
    data_tests:
      - grain: {arguments: {columns: [count_key]}}

  - name: int_logged_days
    description: One row per vendor, day, kind of log, and direction or unit, with the number of rows logged.
    data_tests:
      - grain: {arguments: {columns: [vendor, vendor_date, source, kind]}}

  - name: int_counts
    description: One row per thing that could be counted, from whichever source.
    data_tests:
      - grain: {arguments: {columns: [count_key]}}

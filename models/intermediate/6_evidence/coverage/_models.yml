models:
  - name: int_file_spans
    description: One row per loaded or failed file of calls and run, with the time that it covers.
    data_tests:
      - grain: {arguments: {columns: [batch_id, run]}}

  - name: int_silences
    description: One row per stretch before, between or after the files of a feed that none of them covers.
    data_tests:
      - grain: {arguments: {columns: [feed, gap_from, gap_until, reason]}}

  - name: int_rejected_calls
    description: >
      One row per rejected row of our logs that may be a call. last_digits is null if it could be to any number.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: int_feed_gaps
    description: One row per stretch in which a feed's records may be missing, and the reason.
    data_tests:
      - grain: {arguments: {columns: [feed, gap_from, gap_until, reason]}}

  - name: int_file_runs
    description: One row per file of calls and stretch of time for which it has rows in bulk.

  - name: int_feed_doubts
    description: One row per doubt that follows from the files, with the vendor, time and numbers that it reaches.

  - name: int_vendor_logs
    description: One row per vendor and direction, with the feeds that log its calls and the kinds of call they list.
    data_tests:
      - grain: {arguments: {columns: [vendor, direction]}}

  - name: int_pools
    description: One row per vendor and UTC day, with the pool of days that are each other's evidence.

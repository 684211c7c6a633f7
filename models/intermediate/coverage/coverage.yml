models:
  - name: int_file_spans
    description: One row per loaded or failed file of calls, with the time that it covers.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}

  - name: int_silences
    description: One row per stretch before, between or after the files of a feed that none of them covers.
    data_tests:
      - grain: {arguments: {columns: [feed, gap_from, gap_until, reason]}}

  - name: int_rejected_calls
    description: >
      One row per refused row of our logs and number that it may have called. last_digits is null if it could be any.
    data_tests:
      - grain: {arguments: {columns: [row_key, last_digits]}}

  - name: int_feed_gaps
    description: One row per stretch in which a feed's records may be missing, and the reason.
    data_tests:
      - grain: {arguments: {columns: [feed, gap_from, gap_until, reason]}}

models:
  - name: stg_feeds
    description: One row per feed in the settings.
    data_tests:
      - grain: {arguments: {columns: [feed]}}

  - name: stg_batches
    description: One row per file seen, with the settings of its feed.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}

  - name: stg_rejected_rows
    description: One row per refused row of a loaded file.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

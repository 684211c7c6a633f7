models:
  - name: stg_tariff_batches
    description: One row per loaded deck or code list. only_vendor is null where the file names its own vendors.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}

  - name: stg_invoice_lines
    description: One row per invoice line, with credits negative. Lines that a later file states again are marked.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}

  - name: stg_inventory
    description: >
      One row per distinct statement in an inventory feed, with the latest file that makes it.
      recency orders the files.
    data_tests:
      - grain: {arguments: {columns: [feed, written, vendor, account, held_from, held_until, monthly_rent]}}

  - name: stg_file_order
    description: >
      One row per batch. Of two files with the same name_series, the one with the higher file_order is newer.
      Between other files, file_order only breaks ties.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}

  - name: stg_batches
    description: One row per file seen, with the settings of its feed.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}

  - name: stg_rejected_rows
    description: One row per rejected row of a loaded file.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

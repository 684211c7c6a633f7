models:
  - name: int_rates
    description: One row per deck row that stands, with its rates in ten-billionths of the currency a minute.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: int_stem_lengths
    description: One row per vendor and first digit, with the length of its longest prefix.
    data_tests:
      - grain: {arguments: {columns: [vendor, first_digit]}}

  - name: int_stem_rates
    description: One row per vendor, direction, number stem and period, with the longest prefix then in force.
    data_tests:
      - grain: {arguments: {columns: [vendor, direction, stem, valid_from]}}

  - name: int_calls
    description: One row per pair or unpaired record on the days being reconciled.
    data_tests:
      - grain: {arguments: {columns: [call_key, record_key]}}

  - name: int_calls_priced
    description: One row per pair or unpaired record, with its deck row, terms, and expected seconds and amount.
    data_tests:
      - grain: {arguments: {columns: [call_key]}, config: {where: "is_rebuilt and call_key is not null"}}

  - name: int_daily_totals
    description: One row per vendor, UTC day, direction, and the dates and invoice that the vendor's records give.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, vendor_date, stamp_date, stated_invoice_id, direction]}, config: {where: "is_rebuilt"}}

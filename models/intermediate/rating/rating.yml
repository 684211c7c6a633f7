models:
  - name: int_deck_rows
    description: One row per deck row that stands, with its end and its rates in ten-billionths of the currency a minute.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: int_rates
    description: One row per deck row that stands, and one more for the earlier price while an increase awaits its notice.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: int_stem_lengths
    description: One row per vendor and first digit, with the length of its longest prefix.
    data_tests:
      - grain: {arguments: {columns: [vendor, first_digit]}}

  - name: int_stem_rates
    description: One row per vendor, direction, number stem, time band and period, with the deck rows then in force.
    data_tests:
      - grain: {arguments: {columns: [vendor, direction, stem, band_number, valid_from]}}

  - name: int_calls
    description: One row per pair or unpaired record on the days being reconciled. It is tested once priced.

  - name: int_calls_priced
    description: One row per pair or unpaired record, with its deck row, terms, and expected seconds and amount.
    data_tests:
      - unique_key: {arguments: {column: call_key}, config: {where: is_rebuilt}}

  - name: int_daily_totals
    description: One row per vendor, UTC day, direction, and the dates and invoice that the vendor's records give.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, vendor_date, stamp_date, stated_invoice_id, direction]}, config: {where: "is_rebuilt"}}

  - name: int_record_samples
    description: One row per sampled pair, about a hundred for each vendor and day.
    data_tests:
      - grain: {arguments: {columns: [record_key]}, config: {where: "is_rebuilt"}}

  - name: int_daily_habits
    description: One row per vendor and day, with the increments and rounding that explain most of its sampled records.
    data_tests:
      - grain: {arguments: {columns: [vendor, day]}, config: {where: "is_rebuilt"}}

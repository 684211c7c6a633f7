models:
  - name: stg_rates
    description: >
      One row per prefix or name on a line of a deck or a code list, with its dates in UTC. Prices are in ten-
      billionths of the currency, and include the feed's percent.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: int_deck_order
    description: One row per deck and series, numbered from the oldest, with the whole deck that replaces it.
    data_tests:
      - grain: {arguments: {columns: [series_key, batch_id]}}

  - name: int_deck_rows
    description: >
      One row per row of stg_rates that stands, with when it begins and ends, and what is unclear about it.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: int_destination_codes
    description: One row per prefix, name and period in which a code list gives the prefix that name.
    data_tests:
      - grain: {arguments: {columns: [code_key]}}

  - name: int_listed_rates
    description: >
      One row per rate and period, with names turned into prefixes. The periods of one line never overlap.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: int_rate_changes
    description: One row each time the price of a line changes, with whether the notice was long enough.
    data_tests:
      - grain: {arguments: {columns: [change_key]}}

  - name: int_rates
    description: >
      The tariffs, which rating, diagnosis and invoices all read. One row per listed rate and period, and one more for
      the earlier price while an increase waits for its notice (awaited_rate_key). Columns that end in _units are ten-
      billionths of the currency. Where a fee, limit or increment is null, the vendor's term applies.
    data_tests:
      - grain: {arguments: {columns: [rate_key]}}

  - name: int_prefix_lengths
    description: One row per vendor and first digit, with the lengths of its longest prefix and origin.
    data_tests:
      - grain: {arguments: {columns: [vendor, first_digit]}}

  - name: int_destination_rates
    description: One row per destination, jurisdiction and period, with its highest base rate.
    data_tests:
      - grain: {arguments: {columns: [vendor, direction, destination, jurisdiction, effective_from, effective_to]}}

  - name: int_decks
    description: >
      One row per vendor and file of rates or codes, with counts of its changes and of what is unclear in it.
    data_tests:
      - grain: {arguments: {columns: [vendor, deck_file]}}

  - name: int_deck_batches
    description: One row per vendor and batch of rates or codes, with its number of rows.
    data_tests:
      - grain: {arguments: {columns: [vendor, batch_id]}}

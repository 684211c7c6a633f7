models:
  - name: int_repeated_hour
    description: One row per call or CDR that belongs to the second pass of the hour that daylight saving repeats.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: int_joined_parts
    description: One row per part of a call that was written as several rows, with the totals of the whole call.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: int_moved_records
    description: One row per call or CDR from the second pass of the hour that daylight saving repeats.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: int_own_calls
    description: >
      One row per call of ours near the days being reconciled, with repeats dropped and parts joined. route_key stands
      for the vendor and the called number.

  - name: int_vendor_records
    description: One row per CDR near the days being reconciled, with repeats dropped and parts joined.

  - name: int_reversals
    description: One row per negative CDR that cancels or reduces an earlier charge for the same call.
    data_tests:
      - grain: {arguments: {columns: [reversal_key]}}

  - name: int_vendor_calendar
    description: One row per vendor and UTC quarter hour, with the vendor's own date, billing cycle and terms.
    data_tests:
      - grain: {arguments: {columns: [vendor, utc_quarter]}}

  - name: int_rerouted_records
    description: In a day split into pieces, one row per CDR whose call id is that of a call to another number.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_numbered_parts
    description: One row per part of a call that a feed numbers in `part`, with the totals of the whole call.

  - name: int_trunk_legs
    description: One row per row of our log that shares its trunk leg with others, with the totals of the leg.

  - name: int_spare_legs
    description: One row per row of a log that writes both legs of each call, with the row that stands for both.

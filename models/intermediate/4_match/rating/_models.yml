models:
  - name: int_pairing_notes
    description: One row per record that repeats another's charge, or whose claim another pairing would lower.
    data_tests:
      - grain: {arguments: {columns: [record_key]}}

  - name: int_calls
    description: One row per pair or unpaired record on the days being reconciled. It is tested once priced.

  - name: int_calls_to_rate
    description: The rows of int_calls, each with its class, which is all that decides its price except for its length.

  - name: int_class_prices
    description: One row per class of calls, with its deck row and its whole price.
    data_tests:
      - grain: {arguments: {columns: [class_key]}}

  - name: int_prices
    description: One row per vendor, day and price_key. It has the terms, and all of a price except for the base rate.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, price_key]}}
    columns:
      - {name: tolerance_ms, description: "By how much two honest timers may differ."}
      - {name: fraction_ms, description: "The longest fraction of a second that the contract drops."}
      - {name: has_increments, description: "The deck or the terms state the increments. Otherwise 1/1 stands in."}
      - {name: has_decimals, description: "The terms state the decimals. Otherwise 8 stand in."}
      - {name: has_rounding, description: "The terms state the rounding."}
      - {name: fee_units, description: "The connect fee, with any fee for a marked call."}
      - {name: parts, description: "The base and each added charge, with their steps. Null for a fee and one rate."}

  - name: int_calls_priced
    description: One row per pair or unpaired record, with its deck row, terms, and expected seconds and amount.
    data_tests:
      - unique_key: {arguments: {column: call_key}}
    columns:
      - {name: row_key, description: "The record's key, or else the call's."}
      - {name: call_key, description: "Our call, in stg_own_calls. Null for a record alone."}
      - {name: record_key, description: "The vendor's record, in stg_vendor_records. Null for a call alone."}
      - {name: day, description: "The UTC day of our call, or of a record alone."}
      - name: vendor_date
        description: >
          The date in the vendor's own time zone, which chooses its terms and its invoice.
      - {name: is_direction_sure, description: "One side states the direction, and the other does not contradict it."}
      - {name: own_talk_ms, description: "Our talk time."}
      - {name: vendor_duration_ms, description: "The vendor's talk time, if it gives one."}
      - {name: stated_seconds, description: "The billed seconds, if the record gives them."}
      - {name: billed_seconds, description: "Those, or else what its talk time bills."}
      - {name: continues_key, description: "The paired row of a long call that this one continues."}
      - {name: talk_left_ms, description: "The talk time that the earlier records left for it."}
      - {name: stated_invoice_id, description: "The invoice that the record names, if any."}
      - {name: rate_key, description: "The row of int_rates that prices it. Null where none does."}
      - name: rate_units
        description: >
          The base rate a minute, in ten-billionths. With no rate_key, it is the CDR's own rate, if seconds are not due.
      - {name: price_key, description: "Its row of int_prices, on its day."}
      - {name: later_bands, description: "The time bands that the call runs on into, and when."}
      - {name: timed_seconds, description: "The talk time, for a part of the price that has its own increments."}
      - {name: expected_seconds, description: "The seconds that are due. Null for an attempt that owes only a fee."}
      - {name: expected_amount, description: "What they cost by the contract. Null where no rate applies."}
      - {name: reversed_amount, description: "What a negative record took back of the charge."}
      - {name: implied_amount, description: "What a record with no charge, and too many seconds, would cost."}

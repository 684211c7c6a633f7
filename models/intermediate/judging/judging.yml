models:
  - name: int_overcharge_steps
    description: >
      One row per record billed above its expected amount, with the excess split into what is owed to unstated terms,
      to seconds and to pricing.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_increments_used
    description: One row per record whose excess seconds another billing increment explains.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_overcharges
    description: One row per overcharged record, with all that can be known of it from its own day.
    data_tests:
      - grain: {arguments: {columns: [record_key]}, config: {where: "is_rebuilt"}}

  - name: int_vendor_logs
    description: One row per vendor and direction, with the feeds that log its calls and the kinds of call they list.
    data_tests:
      - grain: {arguments: {columns: [vendor, direction]}}

  - name: int_days_to_judge
    description: >
      One row per vendor and UTC day whose errors this build works out. basis is a digest of all that they rest on.
      Days with one pool are each other's evidence of a fee or a way of rounding.
    data_tests:
      - grain: {arguments: {columns: [vendor, day]}}

  - name: int_overcharges_to_judge
    description: One row per overcharged record on those days.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_fees_used
    description: One row per record whose charge seems to include a fee beyond the contract.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_pricing_ways
    description: One row per record priced too high and other way of pricing it, with the charge that would give.
    data_tests:
      - grain: {arguments: {columns: [record_key, precedence, basis]}}

  - name: int_pricing_causes
    description: One row per record priced too high and cause, such as another deck row, a fee or rounding.
    data_tests:
      - grain: {arguments: {columns: [record_key, error_type, error_subtype]}}

  - name: int_missing_calls
    description: One row per overcharged record that a call missing from our logs could explain.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_seconds_causes
    description: One row per record that bills seconds or a call that are not due, with the cause and any hold.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_call_causes
    description: One row per overcharged record being judged and cause. It is tested as int_call_errors.

  - name: int_call_errors
    description: One row per overcharged record and cause, with an id that outlasts rebuilds and people's decisions.
    data_tests:
      - grain: {arguments: {columns: [record_key, error_type, error_subtype]}, config: {where: is_rebuilt}}

  - name: int_daily_errors
    description: >
      One row per UTC day, vendor's day, finding and hold. records counts each record once among the claimable errors
      and once among the held.
    data_tests:
      - grain:
          arguments: {columns: [day, vendor_date, finding_id, hold_reason, undecided_hold_reason]}
          config: {where: is_rebuilt}

  - name: int_line_errors
    description: One row per error on an invoice's own lines, with an id that outlasts rebuilds and people's decisions.
    data_tests:
      - grain: {arguments: {columns: [error_id]}}

  - name: int_error_totals
    description: One row per row of int_daily_errors or int_line_errors.
    data_tests:
      - grain: {arguments: {columns: [day, vendor_date, finding_id, hold_reason, undecided_hold_reason, line_error_id]}}

  - name: int_pairing_notes
    description: One row per record that repeats another's charge, or whose claim another pairing would lower.
    data_tests:
      - grain: {arguments: {columns: [record_key]}, config: {where: "is_rebuilt"}}

models:
  - name: int_repeated_rows
    description: >
      One row per call or CDR that was delivered before or was corrected, with the row that counts.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: int_hourly_rows
    description: One row per batch, vendor and UTC hour, with the rows staged, the charges not repeated and the extra columns filled.
    data_tests:
      - grain: {arguments: {columns: [batch_id, vendor, day, hour_start]}}

  - name: int_mended_routes
    description: >
      One row per call or CDR whose called number matches the other side's only by its visible or contained digits.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: int_utc_offsets
    description: >
      One row per time zone and wall-clock quarter hour, with its offset from UTC. repeat_s is above zero where the
      wall time happens twice.
    data_tests:
      - grain: {arguments: {columns: [timezone, wall_quarter]}}

  - name: int_rule_results
    description: One row per call or CDR that a rule tagged or rewrote, with its fields if it was rewritten.
    data_tests:
      - grain: {arguments: {columns: [row_key]}}

  - name: stg_own_calls
    description: >
      One row per row of our call logs, repeats included, in UTC and E.164. A number that is not E.164 stays in its
      _text column. outcome is answered, unanswered or failed. talk_ms is null where the log does not say.
    data_tests:
      - unique_key: {arguments: {column: call_key}}
    columns:
      - {name: call_key, description: "Identifies the row. Keys rise in order of delivery."}
      - {name: vendor, description: "Who carried it. Null where the trunk is no known vendor's."}
      - {name: day, description: "The UTC day on which it was dialled."}
      - {name: trunk, description: "The vendor as the log names it."}
      - {name: account, description: "Whose call it was."}
      - {name: is_direction_stated, description: "The log says the direction. Otherwise outbound is assumed."}
      - {name: call_id, description: "Our id for it."}
      - {name: leg_id, description: "The trunk's channel, which the rows of one leg share."}
      - {name: initiated_at, description: "When it was dialled, in UTC."}
      - {name: answered_at, description: "When it was answered, if the log says."}
      - {name: ended_at, description: "When it ended, if the log says."}
      - {name: outcome, description: "answered, unanswered or failed."}
      - {name: talk_ms, description: "Talk time. 0 if not answered, and null if the log does not say."}
      - {name: batch_id, description: "The file that it came in."}
      - {name: line, description: "Its line there."}
      - {name: feed, description: "The feed of that file."}
      - {name: direction, description: "inbound or outbound."}
      - {name: part, description: "Counts from 1 where one call was written as several rows."}
      - {name: caller_e164, description: "The caller's E.164 digits, where its length is possible."}
      - {name: callee_e164, description: "The same for the called number."}
      - {name: lrn_e164, description: "The same for the location routing number."}
      - {name: caller_text, description: "The caller as written, where it is no such number."}
      - {name: callee_text, description: "The same for the called number."}
      - name: repeat_s
        description: >
          In the hour that daylight saving repeats, how much later the time's second reading is. Otherwise 0.
      - {name: extra, description: "The feed's extra_columns, as JSON."}
      - {name: tags, description: "The tags that rules gave it, as JSON."}
      - {name: rules, description: "The names of the rules that fitted, as JSON."}
      - {name: rewrites, description: "What they changed, as JSON."}

  - name: stg_vendor_records
    description: One row per CDR, repeats included, in UTC and E.164.
    data_tests:
      - unique_key: {arguments: {column: record_key}}
    columns:
      - {name: record_key, description: "Identifies the row. Keys rise in order of delivery."}
      - {name: vendor, description: "Whose record it is."}
      - {name: day, description: "The UTC day of its timestamp."}
      - {name: record_id, description: "The vendor's id for it."}
      - {name: call_id, description: "Our id, where the vendor has it."}
      - {name: invoice_id, description: "The invoice that it names, if any."}
      - {name: connected_at, description: "Its timestamp in UTC, on the vendor's clock."}
      - {name: time_step_s, description: "60 where that is written without seconds, else 1."}
      - {name: duration_ms, description: "Talk time, as the vendor measured it."}
      - {name: billed_seconds, description: "The seconds that it bills."}
      - {name: charge, description: "What it charges."}
      - {name: fees, description: "What it lists beside the charge."}
      - {name: batch_id, description: "The file that it came in."}
      - {name: line, description: "Its line there."}
      - {name: feed, description: "The feed of that file."}
      - {name: direction, description: "inbound or outbound."}
      - {name: part, description: "Counts from 1 where one call was written as several rows."}
      - {name: caller_e164, description: "The caller's E.164 digits, where its length is possible."}
      - {name: callee_e164, description: "The same for the called number."}
      - {name: lrn_e164, description: "The same for the location routing number."}
      - {name: caller_text, description: "The caller as written, where it is no such number."}
      - {name: callee_text, description: "The same for the called number."}
      - name: repeat_s
        description: >
          In the hour that daylight saving repeats, how much later the time's second reading is. Otherwise 0.
      - {name: extra, description: "The feed's extra_columns, as JSON."}
      - {name: tags, description: "The tags that rules gave it, as JSON."}
      - {name: rules, description: "The names of the rules that fitted, as JSON."}
      - {name: rewrites, description: "What they changed, as JSON."}

  - name: int_file_conventions
    description: One row per batch, with how its numbers and talk times must be read.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}

  - name: int_hourly_usage
    description: >
      One row per batch of a usage log, vendor, unit and UTC hour, with the quantity once repeats are dropped.
      unsure_quantity is what was dropped with no id to prove it a duplicate.
    data_tests:
      - grain: {arguments: {columns: [batch_id, vendor, day, unit, hour_start]}}

  - name: stg_call_batches
    description: >
      One row per loaded file of calls, CDRs or usage, with the times that it covers. The daily phases read this and not
      stg_batches, so that a new file rebuilds only the days near it.
    data_tests:
      - grain: {arguments: {columns: [batch_id]}}

models:
  - name: fct_call_reconciliation
    description: >
      One row per pair of our call and a vendor record, or per call or record left unpaired. Every loaded call and
      vendor record is here exactly once. Times are UTC.
    data_tests:
      - unique_key: {arguments: {column: row_key}, config: {where: "call_date >= (select max(day) - 2 from ledger.batch_days)"}}
    columns:
      - name: row_key
        data_type: bigint
        description: Identifies the row. fct_vendor_errors refers to it.
      - name: vendor
        data_type: varchar
        description: Who carried the call. Null where its trunk is no known vendor's.
      - name: call_date
        data_type: date
        description: The UTC day on which we dialled, or of the vendor's timestamp where we have no call.
      - name: vendor_date
        data_type: date
        description: The day in the vendor's time zone, by the vendor's timestamp where there is one.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle that holds vendor_date.
      - name: match_status
        data_type: varchar
        description: matched, own_only or vendor_only.
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [matched, own_only, vendor_only]}}
      - name: match_method
        data_type: varchar
        description: "How the pair was made: call_id, only_call, in_order, likeliest or leftover."
      - name: is_ambiguous
        data_type: boolean
        description: Whether another pairing of these calls was nearly as likely.
      - name: continues_row_key
        data_type: bigint
        description: For a later part of a call that either side cut in parts, the row of the pair that it continues.
      - name: direction
        data_type: varchar
        description: outbound or inbound.
      - name: caller
        data_type: varchar
        description: The calling number in E.164, or as written if it is an extension or withheld.
      - name: callee
        data_type: varchar
        description: The called number in E.164, or as written if it is an extension or a short code.
      - name: caller_e164
        data_type: bigint
        description: The digits of caller where it is E.164. Filtering on this is far quicker than on the text.
      - name: callee_e164
        data_type: bigint
        description: The digits of callee where it is E.164.
      - name: other_caller
        data_type: varchar
        description: The caller in our log, where the vendor shows another.
      - name: other_callee
        data_type: varchar
        description: The callee on the other side's record, where the two sides differ.
      - name: lrn
        data_type: varchar
        description: The routing number of a ported callee, where either side gives it.
      - name: account
        data_type: varchar
        description: Our subscriber's account.
      - name: trunk
        data_type: varchar
        description: The vendor or trunk as our log names it.
      - name: own_row_key
        data_type: bigint
        description: Identifies our record, as row_key does the vendor's.
      - name: own_feed
        data_type: varchar
        description: The feed, and so the switch, that logged our call.
      - name: own_call_id
        data_type: varchar
        description: Our id for the call.
      - name: own_batch_id
        data_type: integer
        description: The batch that our record came in.
      - name: own_file
        data_type: varchar
        description: The file that our record came in.
      - name: own_line
        data_type: integer
        description: The physical line of our record, from 1.
      - name: own_initiated_at
        data_type: timestamp
        description: When we dialled.
      - name: own_answered_at
        data_type: timestamp
        description: When the call was answered, where our log says.
      - name: own_outcome
        data_type: varchar
        description: answered, unanswered or failed, by our log.
      - name: own_duration_seconds
        data_type: decimal(12, 3)
        description: Our talk time. Null where our log does not give it.
      - name: vendor_record_id
        data_type: varchar
        description: The vendor's id for its record.
      - name: vendor_batch_id
        data_type: integer
        description: The batch that the vendor's record came in.
      - name: vendor_file
        data_type: varchar
        description: The file that the vendor's record came in.
      - name: vendor_line
        data_type: integer
        description: The physical line of the vendor's record, from 1.
      - name: vendor_connected_at
        data_type: timestamp
        description: When the call connected as the vendor states it, with no correction for its clock.
      - name: vendor_duration_seconds
        data_type: decimal(12, 3)
        description: The vendor's talk time before increments, where it gives one.
      - name: billed_seconds
        data_type: integer
        description: The seconds billed. Where the vendor gives only a duration, that duration in contract increments.
      - name: billed_amount
        data_type: decimal(18, 8)
        description: The vendor's charge. Negative for a reversal.
      - name: reversed_amount
        data_type: decimal(18, 8)
        description: How much of this charge other records reverse.
      - name: expected_seconds
        data_type: integer
        description: The seconds that the contract allows. The vendor's stand if they are within the tolerance.
      - name: expected_amount
        data_type: decimal(18, 8)
        description: expected_seconds priced by contract. Null where no rate applies. For own_only, our call priced.
      - name: currency
        data_type: varchar
        description: The currency of the amounts and rates.
      - name: jurisdiction
        data_type: varchar
        description: interstate, intrastate or indeterminate for a US callee, else international.
      - name: rate_prefix
        data_type: varchar
        description: The longest prefix in force in the vendor's deck.
      - name: rate_destination
        data_type: varchar
        description: The deck's name for that prefix.
      - name: rate
        data_type: decimal(18, 10)
        description: The contract rate a minute.
      - name: first_rate
        data_type: decimal(18, 10)
        description: The rate a minute of the first increment, where it has its own.
      - name: connect_fee
        data_type: decimal(18, 10)
        description: The contract fee for an answered call.
      - name: minimum_charge
        data_type: decimal(18, 10)
        description: The least that the contract charges for a call.
      - name: maximum_charge
        data_type: decimal(18, 10)
        description: The most that the vendor's terms charge for a call. A deck row's own maximum is in price_parts.
      - name: split_after_seconds
        data_type: integer
        description: Where the contract splits calls at time bands, the second at which the next band's rate begins.
      - name: split_rate
        data_type: decimal(18, 10)
        description: The rate a minute for the seconds after those.
      - name: price_parts
        data_type: >-
          struct(added_by varchar, connect_fee decimal(18, 10), minimum_charge decimal(18, 10),
          maximum_charge decimal(18, 10), increments varchar, steps struct(from_second integer, until_second integer,
          rate decimal(18, 10), listed_rate decimal(18, 10), percent decimal(8, 4), prefix varchar, origin varchar,
          time_band varchar, deck_file varchar, deck_sheet varchar, deck_line integer)[])[]
        description: >
          The base price and each charge that is added to it, with their rate steps and deck rows.
          Null where the price is only `connect_fee` and `rate`.
      - name: timed_seconds
        data_type: integer
        description: With price_parts, the talk time from which a part with its own increments is billed.
      - name: increments
        data_type: varchar
        description: The first and next increment in seconds, such as 30/6. Null where nobody stated them.
      - name: tolerance_seconds
        data_type: decimal(12, 3)
        description: The honest disagreement about talk time that the contract allows.
      - name: talk_left_seconds
        data_type: decimal(12, 3)
        description: With a continues_row_key, our talk time that the call's earlier records leave.
      - name: unrounded_amount
        data_type: decimal(18, 10)
        description: expected_amount before it is rounded, cut at ten decimals.
      - name: charge_decimals
        data_type: integer
        description: The decimals to which expected_amount is rounded.
      - name: charge_rounding
        data_type: varchar
        description: up, half_up or down.
      - name: is_rounding_stated
        data_type: boolean
        description: The settings state both of those. Otherwise one is a default.
      - name: implied_amount
        data_type: decimal(18, 8)
        description: For a record with no charge and too many seconds, those seconds priced by contract.
      - name: deck_file
        data_type: varchar
        description: The deck that gives the rate.
      - name: deck_sheet
        data_type: varchar
        description: Its sheet, where the workbook has several.
      - name: deck_line
        data_type: integer
        description: The physical line of the rate in that deck.
      - name: own_extra
        data_type: map(varchar, varchar)
        description: The `extra_columns` of our log's feed, by name, as text. Null where it has none.
      - name: vendor_extra
        data_type: map(varchar, varchar)
        description: The same for the vendor's record.

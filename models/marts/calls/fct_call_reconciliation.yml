models:
  - name: fct_call_reconciliation
    description: >-
      One row per matched pair of our call and a CDR, and one row per call or CDR with no match. Every loaded call and
      CDR is here exactly once. Times are UTC.
    data_tests:
      - unique_key: {arguments: {column: row_key}, config: {where: "call_date >= (select max(day) - 2 from ledger.batch_days)"}}
    columns:
      - name: row_key
        data_type: bigint
        description: Identifies the row. fct_vendor_errors refers to it.
      - name: vendor
        data_type: varchar
        description: The vendor that carried the call. Null if the trunk belongs to no known vendor.
      - name: call_date
        data_type: date
        description: The UTC day on which we dialled, or of the vendor's timestamp where we have no call.
      - name: vendor_date
        data_type: date
        description: The day in the vendor's time zone, by the vendor's timestamp where there is one.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle that contains vendor_date.
      - name: match_status
        data_type: varchar
        description: matched, own_only (our call has no CDR) or vendor_only (the CDR has no call in our logs).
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
        description: >-
          If our log or the vendor split a call into parts and this row is a later part, the row_key of the pair that it
          continues.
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
        description: >-
          The digits of caller, if caller is an E.164 number. Filtering on this column is much faster than on caller.
      - name: callee_e164
        data_type: bigint
        description: The digits of callee where it is E.164.
      - name: other_caller
        data_type: varchar
        description: The caller in our log, if the CDR shows a different caller.
      - name: other_callee
        data_type: varchar
        description: The called number as the other side gives it, if our log and the CDR differ.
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
        description: Identifies our call, as row_key identifies the CDR.
      - name: own_feed
        data_type: varchar
        description: The feed, and so the switch, that logged our call.
      - name: own_call_id
        data_type: varchar
        description: Our id for the call.
      - name: own_batch_id
        data_type: integer
        description: The batch that delivered our call.
      - name: own_file
        data_type: varchar
        description: The call log file that contains our call.
      - name: own_line
        data_type: integer
        description: The line number of our call in own_file, from 1.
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
        description: The vendor's id for the CDR.
      - name: vendor_batch_id
        data_type: integer
        description: The batch that delivered the CDR.
      - name: vendor_file
        data_type: varchar
        description: The file that contains the CDR.
      - name: vendor_line
        data_type: integer
        description: The line number of the CDR in vendor_file, from 1.
      - name: vendor_connected_at
        data_type: timestamp
        description: When the call connected as the vendor states it, with no correction for its clock.
      - name: vendor_duration_seconds
        data_type: decimal(12, 3)
        description: The vendor's talk time before increments, where it gives one.
      - name: billed_seconds
        data_type: integer
        description: >-
          The seconds billed. If the CDR gives only a duration, that duration rounded up to the contract's increments.
      - name: billed_amount
        data_type: decimal(18, 8)
        description: The vendor's charge. Negative for a reversal.
      - name: reversed_amount
        data_type: decimal(18, 8)
        description: How much of this charge is reversed by other CDRs.
      - name: expected_seconds
        data_type: integer
        description: >-
          The billed seconds that the contract allows. The vendor's seconds are accepted if they are within the
          tolerance.
      - name: expected_amount
        data_type: decimal(18, 8)
        description: >-
          The contract price of expected_seconds. Null if no rate applies. For own_only, the contract price of our call.
      - name: currency
        data_type: varchar
        description: The currency of the amounts and rates.
      - name: jurisdiction
        data_type: varchar
        description: interstate, intrastate or indeterminate for a call to a US number, and otherwise international.
      - name: rate_prefix
        data_type: varchar
        description: The longest prefix in the vendor's deck that matches the number and is in force.
      - name: rate_destination
        data_type: varchar
        description: The deck's name for rate_prefix.
      - name: rate
        data_type: decimal(18, 10)
        description: The contract rate per minute.
      - name: first_rate
        data_type: decimal(18, 10)
        description: The rate per minute of the first increment, if that increment has its own rate.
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
        description: The rate per minute for the seconds after split_after_seconds.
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
        description: The talk time used to bill an entry of price_parts that has its own increments.
      - name: increments
        data_type: varchar
        description: The first and next increment in seconds, such as 30/6. Null where nobody stated them.
      - name: tolerance_seconds
        data_type: decimal(12, 3)
        description: The difference in talk time between our log and the CDR that the contract allows.
      - name: talk_left_seconds
        data_type: decimal(12, 3)
        description: On a row with a continues_row_key, our talk time that is left after the call's earlier CDRs.
      - name: unrounded_amount
        data_type: decimal(18, 10)
        description: expected_amount before it is rounded, cut at ten decimals.
      - name: charge_decimals
        data_type: integer
        description: The decimals to which expected_amount is rounded.
      - name: charge_rounding
        data_type: varchar
        description: >-
          How expected_amount is rounded: up, half_up or down.
      - name: is_rounding_stated
        data_type: boolean
        description: >-
          True if the settings state both charge_decimals and charge_rounding. Otherwise at least one is a default.
      - name: implied_amount
        data_type: decimal(18, 8)
        description: >-
          For a CDR that gives no charge and bills too many seconds, the contract price of its billed seconds.
      - name: deck_file
        data_type: varchar
        description: The deck that gives the rate.
      - name: deck_sheet
        data_type: varchar
        description: The sheet of deck_file that gives the rate, if the workbook has several sheets.
      - name: deck_line
        data_type: integer
        description: The line number of the rate in deck_file.
      - name: own_extra
        data_type: map(varchar, varchar)
        description: The `extra_columns` of our log's feed, by name, as text. Null where it has none.
      - name: vendor_extra
        data_type: map(varchar, varchar)
        description: The `extra_columns` of the CDR's feed, by name, as text. Null if the feed has none.

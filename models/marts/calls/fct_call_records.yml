models:
  - name: fct_call_records
    description: >-
      One row per call in our logs and per CDR, after cleaning, with its tags. Cleaning drops duplicates, joins the
      parts of a call, applies the rules, and resolves times in the hour that daylight saving repeats. Times are UTC.
    data_tests:
      # The models beneath are tested in full. This tests the joins, on a sample, to spare a pass over all calls.
      - grain:
          arguments: {columns: [row_key]}
          config: {where: "line <= 1000 and call_date >= (select max(day) - 2 from ledger.batch_days)"}
    columns:
      - name: row_key
        data_type: bigint
        description: Identifies the call or CDR, as long as its batch is not withdrawn or replaced.
      - name: side
        data_type: varchar
        description: own for a call in our logs, vendor for a CDR.
      - name: vendor
        data_type: varchar
        description: The vendor that carried the call. Null if the trunk belongs to no known vendor.
      - name: call_date
        data_type: date
        description: The UTC day on which we dialled, or of the vendor's timestamp.
      - name: direction
        data_type: varchar
        description: outbound or inbound.
      - name: call_id
        data_type: varchar
        description: Our id for the call, from our log or as the CDR repeats it.
      - name: record_id
        data_type: varchar
        description: The vendor's id for the CDR.
      - name: invoice_id
        data_type: varchar
        description: The invoice that the CDR names.
      - name: caller
        data_type: varchar
        description: The calling number in E.164, or as written if its length is not possible for a phone number.
      - name: callee
        data_type: varchar
        description: The called number in E.164, or as written if its length is not possible for a phone number.
      - name: lrn
        data_type: varchar
        description: The routing number of a ported callee.
      - name: account
        data_type: varchar
        description: Our subscriber's account.
      - name: initiated_at
        data_type: timestamp
        description: When we dialled.
      - name: answered_at
        data_type: timestamp
        description: When the call was answered by our log, or connected by the vendor's own clock.
      - name: ended_at
        data_type: timestamp
        description: When the call ended, where our log says.
      - name: outcome
        data_type: varchar
        description: answered, unanswered or failed, by our log.
      - name: duration_seconds
        data_type: decimal(12, 3)
        description: Talk time, over all the parts of the call.
      - name: billed_seconds
        data_type: integer
        description: The billed seconds that the vendor states, added up over all parts of the call.
      - name: charge
        data_type: decimal(18, 8)
        description: The charge that the vendor states, in the vendor's currency, added up over all parts of the call.
      - name: feed
        data_type: varchar
        description: The feed that delivered the call or CDR, which tells the switch or vendor that it came from.
      - name: trunk
        data_type: varchar
        description: The trunk or gateway that our log names.
      - name: dialling_code
        data_type: integer
        description: The callee's country dialling code.
      - name: country
        data_type: varchar
        description: The callee's ISO 3166 country.
      - name: destination
        data_type: varchar
        description: The callee's destination, as in dim_destinations.
      - name: number_type
        data_type: varchar
        description: The callee's kind of number, such as mobile, toll_free or premium.
      - name: jurisdiction
        data_type: varchar
        description: intrastate, interstate, indeterminate or international, as seen from the US, by the two numbers.
      - name: tags
        data_type: varchar
        description: A JSON object of the tags that rules gave the call or CDR. Null if there are none.
      - name: rules
        data_type: varchar
        description: A JSON list of the rules that tagged or rewrote the call or CDR, in order.
      - name: rewrites
        data_type: varchar
        description: A JSON list of the changes that rules made, in order, each with rule, field, was and became.
      - name: batch_id
        data_type: integer
        description: The batch that first delivered the call or CDR.
      - name: file
        data_type: varchar
        description: The file that first delivered the call or CDR.
      - name: line
        data_type: integer
        description: The line number in the file. For a call in several parts, the line of the first part.

  - name: dim_number_prefixes
    description: One row per number prefix, with the country, destination and kind of the numbers that begin with it.
    data_tests:
      - grain: {arguments: {columns: [digits]}}
    columns:
      - name: digits
        data_type: varchar
        description: >-
          The first four E.164 digits of a number, or the first seven where four are not enough. If both match a number,
          use the row with seven.
      - name: dialling_code
        data_type: integer
        description: The country dialling code.
      - name: country
        data_type: varchar
        description: ISO 3166 code.
      - name: destination
        data_type: varchar
        description: The country and kind of number, as in dim_destinations.
      - name: number_type
        data_type: varchar
        description: The kind of number, such as mobile, toll_free or premium.
      - name: state
        data_type: varchar
        description: The US state or territory.

models:
  - name: fct_vendor_errors
    description: One row per overcharge and cause. No money is counted in two rows.
    data_tests:
      - grain:
          arguments: {columns: [error_id]}
          config: {where: "call_date >= (select max(day) - 2 from ledger.batch_days)"}
    columns:
      - name: error_id
        data_type: varchar
        description: Identifies the error. It stays the same through rebuilds and resent files.
      - name: vendor
        data_type: varchar
        description: The vendor that overcharged.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_vendors'), field: vendor}}
      - name: invoice_id
        data_type: varchar
        description: The invoice that bills the overcharge. Null until that invoice is loaded.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: call_date
        data_type: date
        description: The call's UTC day. Null for an invoice line.
      - name: row_key
        data_type: bigint
        description: The call's row in fct_call_reconciliation. Null for an invoice line.
      - name: vendor_record_id
        data_type: varchar
        description: The vendor's id for the CDR. Null for an invoice line.
      - name: error_type
        data_type: varchar
        description: The cause of the overcharge, as in dim_error_types.
      - name: error_subtype
        data_type: varchar
        description: A more exact cause, such as hung_call or ring_time. Null if only the error type is known.
      - name: error_type_id
        data_type: varchar
        description: Joins to dim_error_types.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_error_types'), field: error_type_id}}
      - name: amount
        data_type: decimal(38, 8)
        description: >-
          The overcharge. It is 0 for credit_missing, because the errors of the disputed invoice already count that
          money. See overdue_amount.
        data_tests: [not_null]
      - name: currency
        data_type: varchar
        description: The currency of the amount.
      - name: claim_status
        data_type: varchar
        description: >-
          claimable if the error has evidence and no open doubt, dismissed if a person decided that the vendor is right,
          and otherwise held.
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [claimable, held, dismissed]}}
      - name: proof
        data_type: varchar
        description: >
          Why a claimable error is claimable. contradiction: the vendor contradicts its own documents or a stated term.
          control: similar calls were billed as we expect. confirmed: a person confirmed that our prices or logs are
          complete. released: a person released the claim. Null for any other status.
        data_tests:
          - accepted_values: {arguments: {values: [contradiction, control, confirmed, released]}}
      - name: evidence
        data_type: varchar
        description: The figures that support a claimable error. A dispute pack shows them to the vendor.
      - name: pattern
        data_type: varchar
        description: >
          The group of calls that differ in the same way, such as "all 158 intrastate calls since 5 October". Null for
          a scattered error. It can name our trunks and feeds, so no pack shows it.
      - name: hold_reason
        data_type: varchar
        description: The broad reason why a claim is held. dim_doubt_types lists the reasons.
      - name: hold_detail
        data_type: varchar
        description: What was found in the files that makes us hold the claim.
      - name: doubt_id
        data_type: varchar
        description: The question in fct_doubts that holds the claim, or the question that a person answered.
      - name: doubt_type
        data_type: varchar
        description: The kind of doubt that doubt_id names, as in dim_doubt_types.
      - name: explanation
        data_type: varchar
        description: The error in a sentence or two, with its figures.
      - name: file
        data_type: varchar
        description: The vendor's file that contains the charge.
      - name: line
        data_type: integer
        description: The line number of the charge in the vendor's file, from 1.
      - name: finding_id
        data_type: varchar
        description: The row of fct_findings that states this error together with similar errors.
        data_tests:
          - relationships: {arguments: {to: ref('fct_findings'), field: finding_id}}
      - name: charge_id
        data_type: varchar
        description: Shared by the errors on one charge. It stays the same when their causes or amounts change.
      - name: decision
        data_type: varchar
        description: released or dismissed, where a person has decided.
      - name: decided_by
        data_type: varchar
        description: Who released or dismissed the claim.
      - name: decided_at
        data_type: timestamp
        description: When the claim was released or dismissed, in UTC.
      - name: decision_reason
        data_type: varchar
        description: The reason that the person gave for releasing or dismissing the claim.
      - name: found_amount
        data_type: decimal(38, 8)
        description: The same as amount.
      - name: overdue_amount
        data_type: decimal(38, 8)
        description: For credit_missing, the agreed credit that has not come.
      - name: claimed_amount
        data_type: decimal(38, 8)
        description: The part of the overcharge that is claimed in packs already sent.
      - name: unclaimed_amount
        data_type: decimal(38, 8)
        description: The part of the overcharge that is claimable and is in no sent pack.

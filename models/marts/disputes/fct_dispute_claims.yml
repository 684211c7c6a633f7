models:
  - name: fct_dispute_claims
    description: One row per claim in a dispute that is not withdrawn, with the vendor's latest answer to the claim.
    data_tests:
      - grain: {arguments: {columns: [vendor, dispute_id, claim_id]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor that the dispute is with.
      - name: dispute_id
        data_type: varchar
        description: The dispute, in fct_disputes.
      - name: invoice_id
        data_type: varchar
        description: The disputed invoice.
      - name: claim_id
        data_type: varchar
        description: The claim's id in the pack. It is the error_id that the error had when the pack was written.
      - name: error_id
        data_type: varchar
        description: The claim's current row in fct_vendor_errors. Null if later files have disproved the claim.
      - name: error_type
        data_type: varchar
        description: The current cause of the claimed error, as in fct_vendor_errors.
      - name: answer
        data_type: varchar
        description: >
          unanswered, accepted, part_accepted, denied or escalated. lump_sum where the vendor agreed a total and named
          no claims, and credited where it paid without agreeing.
      - name: currency
        data_type: varchar
        description: The currency of the amounts.
      - name: claimed_amount
        data_type: decimal(38, 8)
        description: >-
          The amount claimed in the first pack. After an answer, it equals accepted_amount + denied_amount +
          escalated_amount.
      - name: accepted_amount
        data_type: decimal(38, 8)
        description: The amount that the vendor has accepted, over all packs. It is never more than claimed_amount.
      - name: denied_amount
        data_type: decimal(38, 8)
        description: The amount that the vendor denied, and that has not been escalated since.
      - name: escalated_amount
        data_type: decimal(38, 8)
        description: The amount claimed again in an escalation that the vendor has not answered yet.
      - name: overturned_amount
        data_type: decimal(38, 8)
        description: The part of the accepted amount that had been denied.
      - name: restatable_amount
        data_type: decimal(38, 8)
        description: The part of denied_amount that is still claimable. The next escalation claims this amount again.
      - name: denial_reason
        data_type: varchar
        description: >-
          The vendor's reason for the latest denial. If the vendor denied the whole pack, the reason that we recorded.
      - name: answered_on
        data_type: date
        description: The day of the latest answer.
      - name: answer_file
        data_type: varchar
        description: Our copy of the file that contains the vendor's answer, relative to the workspace.
      - name: answer_place
        data_type: varchar
        description: The sheet and row, or the line, of the answer in answer_file.
      - name: escalation_id
        data_type: varchar
        description: The latest escalation that included the claim.

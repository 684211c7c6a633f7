models:
  - name: fct_invoice_reconciliation
    description: One row per invoice, set against the vendor's CDRs and the contract.
    data_tests:
      - grain: {arguments: {columns: [vendor, invoice_id]}}
    columns:
      - name: vendor
        data_type: varchar
        description: Who sent the invoice.
        data_tests:
          - not_null
          - relationships: {arguments: {to: ref('dim_vendors'), field: vendor}}
      - name: invoice_id
        data_type: varchar
        description: The vendor's id for it.
      - name: issued_on
        data_type: date
        description: The date on the invoice.
      - name: period_start
        data_type: date
        description: The first day of its usage, in the vendor's time zone. Null if the invoice states no period.
      - name: period_end
        data_type: date
        description: The last day of its usage.
      - name: currency
        data_type: varchar
        description: The currency of the amounts. It is the contract's, unless the invoice cannot be converted.
      - name: invoiced_amount
        data_type: decimal(38, 8)
        description: All its lines, with credits taken off.
      - name: stated_currency
        data_type: varchar
        description: The currency that the invoice is written in. Null if it has several.
      - name: stated_amount
        data_type: decimal(38, 8)
        description: Its total in that currency.
      - name: set_off_amount
        data_type: decimal(38, 8)
        description: >
          What the vendor owes us and nets off on this invoice, in the invoice's own currency. It lowers the payment and
          not the cost, so no other amount includes it.
      - name: may_lack_lines
        data_type: boolean
        description: Whether a row of its file was rejected or the file is cut short, so that the totals may be too low.
      - name: usage_amount
        data_type: decimal(38, 8)
        description: Its usage lines.
      - name: vendor_records
        data_type: bigint
        description: The vendor's CDRs that belong to it.
      - name: cdr_amount
        data_type: decimal(38, 8)
        description: The charges of those CDRs. Null if the vendor lists none.
      - name: own_traffic_amount
        data_type: decimal(38, 8)
        description: While the vendor's CDRs are incomplete, our calls that have none, priced by the contract.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: >
          What to pay: the invoiced amount less the claimable errors, as far as no later invoice has credited them.
          fct_invoice_bridge leads to it.
      - name: contract_amount
        data_type: decimal(38, 8)
        description: >
          What the invoice would be if every error were corrected, held and dismissed ones and undercharges included,
          and without credits for earlier disputes.
      - name: claimable_amount
        data_type: decimal(38, 8)
        description: Its errors that have evidence.
        data_tests: [not_null]
      - name: held_amount
        data_type: decimal(38, 8)
        description: Its errors that wait for an answer.
        data_tests: [not_null]
      - name: dismissed_amount
        data_type: decimal(38, 8)
        description: Its errors that a person dismissed.
      - name: unchecked_amount
        data_type: decimal(38, 8)
        description: Its charges for which we know no price. fct_invoice_lines says what would let us check each.
      - name: partly_checked_amount
        data_type: decimal(38, 8)
        description: Its charges whose price is checked, and whose quantity is not proved.
      - name: detail_shortfall
        data_type: varchar
        description: Why the vendor's CDRs may not be all of them. Null if nothing suggests so.
      - name: unconverted_currencies
        data_type: varchar
        description: Currencies on it for which the contract gives no exchange rate. Those lines go unchecked.
      - name: dispute_by
        data_type: date
        description: The last day for a dispute, counted from the period's end if the invoice has no date.

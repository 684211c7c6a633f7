models:
  - name: fct_invoice_lines
    description: One row per invoice line, beside the contract's price and our own count. Subtotals, set-offs and corrected lines are left out.
    data_tests:
      - grain: {arguments: {columns: [line_key]}}
    columns:
      - name: line_key
        data_type: bigint
        description: Identifies the line.
      - name: charge_key
        data_type: bigint
        description: >-
          The same for all lines that bill one thing for one period. These lines are compared with one count of ours.
      - name: vendor
        data_type: varchar
        description: The vendor that sent the invoice.
      - name: invoice_id
        data_type: varchar
        description: The vendor's id for the invoice.
      - name: period_start
        data_type: date
        description: The first day that the line bills. Null if the invoice states no period for the line.
      - name: period_end
        data_type: date
        description: The last day that the line bills. Null if the invoice states no period for the line.
      - name: line_type
        data_type: varchar
        description: usage, rental, surcharge, tax or credit.
      - name: description
        data_type: varchar
        description: The line's text on the invoice. If the line has no text, its destination.
      - name: destination
        data_type: varchar
        description: The destination that the line states.
      - name: number
        data_type: varchar
        description: The phone number that the line bills.
      - name: quantity
        data_type: decimal(18, 6)
        description: The quantity that the line states.
      - name: unit_price
        data_type: decimal(22, 10)
        description: The price of one unit that the line states, in `currency`.
      - name: amount
        data_type: decimal(38, 8)
        description: The amount that the line charges. A credit is negative.
      - name: currency
        data_type: varchar
        description: The currency of the amounts. It is the contract's currency, unless the line cannot be converted.
      - name: stated_amount
        data_type: decimal(38, 8)
        description: The amount as the invoice gives it, before any conversion.
      - name: stated_currency
        data_type: varchar
        description: The currency of stated_amount.
      - name: checked_against
        data_type: varchar
        description: >-
          What the line's price was checked against: price_list, deck, inventory, records (the CDRs) or tax. Null if the
          price was not checked.
      - name: counted_against
        data_type: varchar
        description: >-
          What the line's quantity was checked against: records (the CDRs), call_log, usage_log, inventory or invoices.
          Null if the quantity was not checked.
      - name: check_summary
        data_type: varchar
        description: What was checked against what, in words.
        data_tests: [not_null]
      - name: counted_unit
        data_type: varchar
        description: The unit of counted_quantity, such as minute, number or sms.
      - name: counted_quantity
        data_type: decimal(18, 6)
        description: >-
          Our own count of the units. If several lines bill one thing for one period, only the first line shows the
          count.
      - name: contract_price
        data_type: decimal(22, 10)
        description: The contract's price for one unit. It is an average if there are tiers or several rates.
      - name: counted_amount
        data_type: decimal(38, 8)
        description: What counted_quantity costs by the contract.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: >-
          The line's amount minus its errors, including held errors. Errors on calls are shared among the lines that
          bill calls. Null if the line was not checked.
      - name: unchecked_amount
        data_type: decimal(38, 8)
        description: The part of the charge for which we know no price.
      - name: check_status
        data_type: varchar
        description: checked (both price and quantity), partly_checked or unchecked.
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [checked, partly_checked, unchecked]}}
      - name: advice
        data_type: varchar
        description: What to load or state so that the line can be checked in full.
      - name: file
        data_type: varchar
        description: The invoice file that contains the line.
      - name: line
        data_type: integer
        description: The line number in the invoice file.

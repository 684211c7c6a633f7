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
        description: Shared by the lines that bill one thing for one period, and so have one count.
      - name: vendor
        data_type: varchar
        description: Who sent the invoice.
      - name: invoice_id
        data_type: varchar
        description: The vendor's id for it.
      - name: period_start
        data_type: date
        description: The first day that the line bills. Null if the invoice states none for it.
      - name: period_end
        data_type: date
        description: The last day that it bills.
      - name: line_type
        data_type: varchar
        description: usage, rental, surcharge, tax or credit.
      - name: description
        data_type: varchar
        description: As the invoice gives it, or else its destination.
      - name: destination
        data_type: varchar
        description: The destination that the line states.
      - name: number
        data_type: varchar
        description: The phone number that it is for.
      - name: quantity
        data_type: decimal(18, 6)
        description: The quantity that it states.
      - name: unit_price
        data_type: decimal(22, 10)
        description: The price that it states, in `currency`.
      - name: amount
        data_type: decimal(38, 8)
        description: What it charges. A credit is negative.
      - name: currency
        data_type: varchar
        description: The contract's, unless the line cannot be converted.
      - name: stated_amount
        data_type: decimal(38, 8)
        description: The amount as the invoice gives it, before any conversion.
      - name: stated_currency
        data_type: varchar
        description: The currency of stated_amount.
      - name: checked_against
        data_type: varchar
        description: What its price was checked against, as price_list, deck, inventory, records (the CDRs) or tax. Null if nothing.
      - name: counted_against
        data_type: varchar
        description: >
          What its quantity was checked against: records (the CDRs), call_log, usage_log, inventory or invoices.
          Null if the quantity was not checked.
      - name: check_summary
        data_type: varchar
        description: What was checked against what, in words.
        data_tests: [not_null]
      - name: counted_unit
        data_type: varchar
        description: What we count for it, such as minute, number or sms.
      - name: counted_quantity
        data_type: decimal(18, 6)
        description: Our own count. Where several lines bill one thing for one period, it is on the first.
      - name: contract_price
        data_type: decimal(22, 10)
        description: The contract's price for one unit. It is a mean where there are tiers or several rates.
      - name: counted_amount
        data_type: decimal(38, 8)
        description: What counted_quantity costs by the contract.
      - name: expected_amount
        data_type: decimal(38, 8)
        description: >
          The amount less its errors, held ones too. Errors on calls are shared among the lines for calls. Null if unchecked.
      - name: unchecked_amount
        data_type: decimal(38, 8)
        description: The part of the charge for which we know no price.
      - name: check_status
        data_type: varchar
        description: checked for both price and quantity, partly_checked, or unchecked.
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [checked, partly_checked, unchecked]}}
      - name: advice
        data_type: varchar
        description: What would let us check the rest.
      - name: file
        data_type: varchar
        description: The file that it is in.
      - name: line
        data_type: integer
        description: Its place in the file.

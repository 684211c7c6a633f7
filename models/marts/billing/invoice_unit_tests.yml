unit_tests:
  - name: we_pay_all_but_the_claims_and_the_contract_is_built_up_from_the_calls
    model: fct_invoice_reconciliation
    given:
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id,currency,invoiced_amount,usage_amount
          v,checked,USD,120,100
          v,unconverted,GBP,50,50
      - input: ref('stg_vendors')
        format: csv
        rows: |
          vendor
          v
      - input: ref('int_invoice_detail')
        format: csv
        rows: |
          vendor,invoice_id,records_amount,expected_amount
          v,checked,90,80
      - input: ref('int_invoice_usage')
        format: csv
        rows: |
          vendor,invoice_id,moved_amount,own_traffic_amount,fees_amount,top_up_amount,discount_in_usage
          v,checked,1,4,0,0,0
      - input: ref('int_line_errors')
        format: csv
        rows: |
          vendor,invoice_id,currency,is_over_records,amount
          v,checked,USD,true,9
          v,checked,USD,false,3
      - input: ref('int_error_totals')
        format: csv
        rows: |
          vendor,invoice_id,currency,error_type,claim_status,amount
          v,checked,USD,wrong_rate,claimable,10
          v,checked,USD,rental_not_held,claimable,3
          v,checked,USD,wrong_rate,dismissed,2
          v,checked,USD,invoice_exceeds_cdrs,held,9
          v,unconverted,USD,wrong_rate,claimable,7
      - input: ref('int_settling_credits')
        rows: [{vendor: v, invoice_id: checked, given_amount: 5, received_amount: 1}]
      - {input: ref('fct_invoice_lines'), rows: []}
      - {input: ref('int_non_charges'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,expected_amount,contract_amount,claimable_amount,held_amount,dismissed_amount
        checked,108,107,13,9,2
        unconverted,50,50,0,0,0

  - name: only_claims_come_off_the_payment_and_the_rest_are_memos
    model: fct_invoice_bridge
    given:
      - input: ref('error_types')
        rows: [{error_type: wrong_rate, name: Wrong rate}]
      - input: ref('fct_invoice_reconciliation')
        format: csv
        rows: |
          vendor,invoice_id,currency,invoiced_amount,claimable_amount,expected_amount,unchecked_amount
          v,1,USD,100,10,93,8
      - input: ref('int_error_totals')
        format: csv
        rows: |
          vendor,invoice_id,currency,error_type,claim_status,amount
          v,1,USD,wrong_rate,held,1
          v,1,USD,wrong_rate,claimable,4
          v,1,USD,wrong_rate,claimable,6
          v,1,EUR,wrong_rate,claimable,50
      - input: ref('int_invoice_detail')
        format: csv
        rows: |
          vendor,invoice_id,undercharged_amount,reversal_balance
          v,1,2,0
      - input: ref('int_invoice_usage')
        format: csv
        rows: |
          vendor,invoice_id,uninvoiced_amount,rounding_amount
          v,1,0,0.004
      - {input: ref('int_settling_credits'), rows: []}
    expect:
      format: csv
      rows: |
        step_number,step,step_kind,amount,memo_amount,running_amount
        1,invoiced,start,100,0,100
        2,wrong_rate,claimable,-10,0,90
        3,credited,credit,3,-3,93
        4,wrong_rate,held,0,-1,93
        5,undercharged_calls,undercharge,0,2,93
        6,rounding,rounding,0,-0.004,93
        7,unchecked,unchecked,0,0,93
        8,expected,end,93,0,93

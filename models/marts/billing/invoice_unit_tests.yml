unit_tests:
  - name: what_we_should_pay_is_built_up_from_the_calls_in_one_currency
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
          vendor,invoice_id,records_amount,expected_amount,own_traffic_amount
          v,checked,90,80,4
      - input: ref('int_invoice_usage')
        format: csv
        rows: |
          vendor,invoice_id,moved_amount
          v,checked,1
      - input: ref('int_invoice_errors')
        format: csv
        rows: |
          vendor,invoice_id,currency,line_type,amount
          v,checked,USD,usage,9
          v,checked,USD,rental,3
      - input: ref('int_error_totals')
        format: csv
        rows: |
          vendor,invoice_id,currency,error_type,claim_status,amount
          v,checked,USD,wrong_rate,claimable,10
          v,checked,USD,rental_not_held,claimable,3
          v,checked,USD,credit_missing,claimable,2
          v,checked,USD,invoice_exceeds_cdrs,held,9
          v,unconverted,USD,wrong_rate,claimable,7
    expect:
      format: csv
      rows: |
        invoice_id,expected_amount,claimable_amount,held_amount
        checked,100,15,9
        unconverted,50,0,0

  - name: a_bridge_shows_a_remainder_instead_of_hiding_it
    model: fct_invoice_bridge
    given:
      - input: ref('error_types')
        rows: [{error_type: wrong_rate, name: Wrong rate}]
      - input: ref('fct_invoice_reconciliation')
        format: csv
        rows: |
          vendor,invoice_id,currency,invoiced_amount,expected_amount
          v,1,USD,100,80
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
          vendor,invoice_id,undercharged_amount,reversal_balance,own_traffic_amount
          v,1,2,0,0
      - input: ref('int_invoice_usage')
        format: csv
        rows: |
          vendor,invoice_id,uninvoiced_amount,rounding_amount
          v,1,0,0.004
    expect:
      format: csv
      rows: |
        step_number,step,step_kind,amount,running_amount
        1,invoiced,start,100,100
        2,wrong_rate,claimable,-10,90
        3,wrong_rate,held,-1,89
        4,undercharged_calls,undercharge,2,91
        5,rounding,rounding,-0.004,90.996
        6,expected,end,80,90.996

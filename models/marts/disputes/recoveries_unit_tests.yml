unit_tests:
  - name: a_missing_credit_is_not_found_money_and_a_held_claim_is_not_sent
    model: fct_vendor_errors
    given:
      - input: ref('int_call_errors')
        format: csv
        rows: |
          error_id,error_type,amount,claim_status
          part_sent,wrong_rate,5,claimable
          held,phantom_call,5,held
      - input: ref('int_line_errors')
        rows: [{error_id: missing, error_type: credit_missing, amount: 0, overdue_amount: 5, claim_status: claimable}]
      - input: ref('int_claimed_errors')
        rows: [{error_id: part_sent, claimed_amount: 2}]
    expect:
      format: csv
      rows: |
        error_id,found_amount,claimed_amount,unclaimed_amount
        part_sent,5,2,3
        held,5,0,0
        missing,0,0,0

  - name: found_money_is_held_dismissed_unclaimed_or_claimed
    model: fct_recoveries
    given:
      - input: ref('stg_vendors')
        rows: [{vendor: v, dispute_minimum: 3}, {vendor: w, dispute_minimum: 0, dispute_minimum_percent: 1.5}]
      - input: ref('fct_invoice_reconciliation')
        rows:
          - {vendor: v, invoice_id: a}
          - {vendor: v, invoice_id: small}
          - {vendor: w, invoice_id: at_the_share, invoiced_amount: 200}
          - {vendor: w, invoice_id: under_the_share, invoiced_amount: 201}
      - input: ref('int_error_totals')
        format: csv
        rows: |
          vendor,invoice_id,currency,claim_status,amount
          v,a,USD,claimable,10
          v,a,USD,held,2
          v,a,USD,dismissed,1
          v,small,USD,claimable,2.99
          v,next,USD,claimable,0
          w,at_the_share,USD,claimable,3
          w,under_the_share,USD,claimable,3
          v,,USD,claimable,50
      - input: ref('int_claimed_errors')
        rows: [{vendor: v, invoice_id: a, currency: USD, claim_status: claimable, claimed_amount: 7}]
      - input: ref('fct_disputes')
        format: csv
        rows: |
          vendor,invoice_id,currency,status,claimed_amount,recovered_amount,outstanding_amount,overdue_amount
          v,a,USD,part_credited,8,5,3,3
          v,a,USD,withdrawn,8,0,0,0
    expect:
      format: csv
      rows: |
        invoice_id,found_amount,held_amount,dismissed_amount,unclaimed_amount,claimed_amount,lapsed_amount,recovered_amount,overdue_amount,is_worth_sending
        a,13,2,1,3,8,1,5,3,true
        small,2.99,0,0,2.99,0,0,0,0,false
        at_the_share,3,0,0,3,0,0,0,0,true
        under_the_share,3,0,0,3,0,0,0,0,false
        ,50,0,0,50,0,0,0,0,false

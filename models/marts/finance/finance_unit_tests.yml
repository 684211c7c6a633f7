unit_tests:
  - name: usage_is_accrued_until_an_invoice_bills_it
    model: fct_accruals
    given:
      - input: ref('stg_vendors')
        rows: [{vendor: a, currency: USD}]
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          vendor,vendor_date,billing_cycle,stated_invoice_id,vendor_records,billed_amount,expected_amount,unbilled_calls,unbilled_amount
          a,2026-01-10,2026-01-01,,10,100,90,2,7
          a,2026-01-10,2026-01-01,not_loaded,1,5,4,0,
          a,2026-02-10,2026-02-01,,0,,,30,60
          a,2026-03-10,2026-03-01,,10,100,90,2,7
          a,2026-03-11,2026-03-01,,4,,20,0,
      - input: ref('int_invoice_days')
        rows:
          - {vendor: a, vendor_date: 2026-01-10, invoice_id: january}
          - {vendor: a, vendor_date: 2026-02-10, invoice_id: february}
      - input: ref('fct_invoice_reconciliation')
        rows:
          - {vendor: a, invoice_id: january}
          - {vendor: a, invoice_id: february, detail_shortfall: No records}
    expect:
      format: csv
      rows: |
        billing_cycle,uninvoiced_records,uninvoiced_amount,unlisted_amount,presumed_invoiced_amount,accrued_amount
        2026-01-01,1,5,7,0,12
        2026-02-01,0,0,0,60,0
        2026-03-01,14,120,7,0,127

  - name: only_calls_that_both_decks_price_are_compared_and_only_in_one_currency
    model: fct_vendor_comparisons
    given:
      - input: ref('stg_vendors')
        rows: [{vendor: a, currency: USD}, {vendor: b, currency: USD}, {vendor: c, currency: EUR}]
      - input: ref('int_destination_days')
        rows: [{vendor: a, day: 2026-03-10, destination: x, direction: outbound, timed_calls: 8}]
      - input: ref('int_sample_prices')
        format: csv
        rows: |
          call_number,vendor,day,destination,weight,deck_vendor,amount
          1,a,2026-03-10,x,3,a,10
          1,a,2026-03-10,x,3,b,8
          1,a,2026-03-10,x,3,c,7
          2,a,2026-03-10,x,1,a,50
          2,a,2026-03-10,x,1,b,
          2,a,2026-03-10,x,1,c,40
    expect:
      format: csv
      rows: |
        other_vendor,calls,priced_share,own_amount,other_amount,saving,is_estimated
        b,8,0.75,60,48,12,true
        c,8,1,160,122,,true

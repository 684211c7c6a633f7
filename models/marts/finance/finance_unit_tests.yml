unit_tests:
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

  - name: usage_is_accrued_until_an_invoice_bills_it
    model: fct_accruals
    given:
      - input: ref('int_cycle_costs')
        format: csv
        rows: |
          vendor,billing_cycle,shortfall_amount
          a,2026-01-01,0
          a,2026-02-01,9
          a,2026-03-01,0
          a,2026-04-01,5
      - input: ref('int_daily_discounts')
        rows: [{vendor: a, vendor_date: 2026-04-10, billing_cycle: 2026-04-01, amount: 30}]
      - input: ref('int_cycles')
        rows: [{vendor: a, billing_cycle: 2026-04-01, period_start: 2026-04-01, period_end: 2026-04-30}]
      - input: ref('int_hourly_traffic')
        rows: [{vendor: a, vendor_date: 2026-04-10, destination: Cuba, unrated_seconds: 90}]
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          vendor,vendor_date,billing_cycle,stated_invoice_id,vendor_records,billed_amount,expected_amount,unbilled_calls,unbilled_amount
          a,2026-01-10,2026-01-01,,10,100,90,2,7
          a,2026-01-10,2026-01-01,not_loaded,1,5,4,0,
          a,2026-02-10,2026-02-01,,0,,,30,60
          a,2026-03-10,2026-03-01,,10,100,90,2,7
          a,2026-03-11,2026-03-01,,4,,20,0,
          a,2026-04-10,2026-04-01,,4,80,100,0,
      - input: ref('int_invoice_days')
        rows:
          - {vendor: a, vendor_date: 2026-01-10, invoice_id: january}
          - {vendor: a, vendor_date: 2026-02-10, invoice_id: february}
      - input: ref('int_invoices')
        rows: [{vendor: a, invoice_id: january}, {vendor: a, invoice_id: february}]
      - input: ref('int_invoice_detail')
        rows: [{vendor: a, invoice_id: february, shortfall: No records}]
    expect:
      format: csv
      rows: |
        billing_cycle,uninvoiced_records,uninvoiced_amount,unlisted_amount,presumed_invoiced_amount,accrued_amount,unrated_minutes
        2026-01-01,1,5,7,0,12,0
        2026-02-01,0,0,0,60,0,0
        2026-03-01,14,120,7,0,127,0
        2026-04-01,4,80,0,0,75,1.5

unit_tests:
  - name: cycle_figures_leave_out_discounts_and_dismissed_money
    model: int_cycle_figures
    given:
      - input: ref('stg_vendors')
        rows: [{vendor: v, cycle_start_day: 15, currency: USD}]
      - input: ref('int_invoices')
        rows: [{vendor: v, period_start: 2026-03-15, currency: USD, invoiced_amount: 100}]
      - input: ref('int_daily_totals')
        rows:
          - {vendor: v, billing_cycle: 2026-03-15, billed_amount: 60, expected_amount: 55}
          - {vendor: v, billing_cycle: 2026-03-15, billed_amount: 40, expected_amount: 38}
      - input: ref('int_cycle_costs')
        rows: [{vendor: v, billing_cycle: 2026-03-15, currency: USD, bundle_amount: 10, tier_amount: 3}]
      - input: ref('int_accruals')
        rows: []
      - input: ref('int_error_totals')
        format: csv
        rows: |
          vendor,billing_cycle,currency,amount,claim_status
          v,2026-03-15,USD,4,claimable
          v,2026-03-15,USD,2,held
          v,2026-03-15,USD,1,dismissed
    expect:
      format: csv
      rows: |
        billing_cycle,figure,amount
        2026-03-15,invoiced,100
        2026-03-15,billed,100
        2026-03-15,expected,80
        2026-03-15,accrued,0
        2026-03-15,claimable,4
        2026-03-15,held,2

  - name: usage_is_accrued_until_an_invoice_bills_it
    model: int_accruals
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

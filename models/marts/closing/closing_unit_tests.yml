unit_tests:
  - name: a_closed_cycle_keeps_its_figures_which_leave_out_discounts_and_dismissed_money
    model: fct_cycle_figures
    given:
      - input: ref('fct_closings')
        format: csv
        rows: |
          closing_id,vendor,billing_cycle,reopened_at
          1,v,2026-03-15,
          2,v,2026-04-15,2026-06-01 00:00:00
          3,v,2026-05-15,
      - input: source('ledger', 'closed_figures')
        format: csv
        rows: |
          closing_id,billing_cycle,currency,figure,amount
          1,2026-03-15,USD,invoiced,100
          1,2026-03-15,USD,billed,93
          1,2026-03-15,USD,expected,80
          1,2026-03-15,USD,claimable,4
          2,2026-04-15,USD,billed,200
          3,2026-05-15,USD,billed,300
          3,2026-03-15,USD,billed,4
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
      - {input: ref('fct_accruals'), rows: []}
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
        billing_cycle,figure,is_closed,amount,adjustment_amount
        2026-03-15,invoiced,true,100,0
        2026-03-15,billed,true,93,7
        2026-03-15,expected,true,80,0
        2026-03-15,accrued,true,0,0
        2026-03-15,claimable,true,4,0
        2026-03-15,held,true,0,2
        2026-05-15,billed,true,300,-300

  - name: an_adjustment_is_booked_once_in_the_first_open_cycle
    model: fct_cycle_adjustments
    given:
      - input: ref('stg_vendors')
        rows: [{vendor: v, cycle_start_day: 31}]
      - input: ref('fct_closings')
        format: csv
        rows: |
          closing_id,vendor,billing_cycle,reopened_at
          1,v,2025-12-31,
          2,v,2026-01-31,
          3,v,2026-02-28,2026-06-01 00:00:00
      - input: source('ledger', 'closed_figures')
        format: csv
        rows: |
          closing_id,billing_cycle,figure,amount
          2,2026-01-31,billed,300
          2,2025-12-31,billed,4
          2,2025-12-31,held,1
          3,2025-12-31,billed,2
      - input: ref('fct_cycle_figures')
        format: csv
        rows: |
          vendor,billing_cycle,figure,adjustment_amount
          v,2025-12-31,billed,7
          v,2025-12-31,held,1
          v,2026-01-31,billed,0
    expect:
      format: csv
      rows: |
        billing_cycle,figure,booked_in_cycle,is_frozen,amount
        2025-12-31,billed,2026-01-31,true,4
        2025-12-31,held,2026-01-31,true,1
        2025-12-31,billed,2026-02-28,false,3

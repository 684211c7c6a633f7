unit_tests:
  - name: calls_use_up_a_bundle_in_order_of_connection
    model: int_bundle_discounts
    given:
      - input: ref('int_cycle_bundles')
        format: csv
        rows: |
          vendor,billing_cycle,bundle_name,seconds
          v,2026-03-01,1,300
          v,2026-04-01,1,300
      - input: ref('int_bundle_days')
        format: csv
        rows: |
          vendor,billing_cycle,bundle_name,day,vendor_date,seconds,amount
          v,2026-03-01,1,2026-03-01,2026-03-01,120,1
          v,2026-03-01,1,2026-03-02,2026-03-02,300,14
          v,2026-03-01,1,2026-03-03,2026-03-03,60,1
          v,2026-04-01,1,2026-04-01,2026-04-01,60,1
      - input: ref('int_bundled_calls')
        format: csv
        rows: |
          vendor,billing_cycle,bundle_name,day,vendor_date,connected_at,seconds,amount
          v,2026-03-01,1,2026-03-02,2026-03-02,2026-03-02 11:00:00,60,8
          v,2026-03-01,1,2026-03-02,2026-03-02,2026-03-02 10:00:00,120,4
          v,2026-03-01,1,2026-03-02,2026-03-02,2026-03-02 09:00:00,120,2
    expect:
      format: csv
      rows: |
        day,seconds,amount
        2026-03-01,120,1
        2026-03-02,180,4
        2026-04-01,60,1

  - name: a_cycle_costs_its_calls_less_discounts_and_at_least_its_commitment
    model: int_cycle_costs
    given:
      - input: ref('int_cycles')
        format: csv
        rows: |
          vendor,billing_cycle,period_start,period_end
          plain,2026-03-01,2026-03-01,2026-03-31
          committed,2026-03-01,2026-03-01,2026-03-31
      - input: ref('stg_invoice_terms')
        format: csv
        rows: |
          vendor,starts_on,ends_before,monthly_commitment,commitment_base
          plain,1900-01-01,9999-12-31,,
          committed,1900-01-01,9999-12-31,90,[usage]
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          vendor,billing_cycle,expected_amount,unbilled_amount
          plain,2026-03-01,100,5
          committed,2026-03-01,100,
      - input: ref('int_daily_discounts')
        format: csv
        rows: |
          vendor,billing_cycle,kind,amount
          plain,2026-03-01,tier,15
          committed,2026-03-01,bundle,20
      - {input: ref('int_invoices'), rows: []}
      - {input: ref('int_cycle_bundles'), rows: []}
      - {input: ref('int_cycle_tiers'), rows: []}
    expect:
      format: csv
      rows: |
        vendor,shortfall_amount,cost_amount
        plain,0,90
        committed,10,90

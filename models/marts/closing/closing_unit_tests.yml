unit_tests:
  - name: a_closed_cycle_keeps_its_figures_until_it_is_reopened
    model: fct_cycle_figures
    given:
      - input: ref('fct_closings')
        format: csv
        rows: |
          closing_id,vendor,billing_cycle,reopened_at
          1,v,2026-03-01,
          2,v,2026-04-01,2026-06-01 00:00:00
          3,v,2026-05-01,
      - input: source('ledger', 'closed_figures')
        format: csv
        rows: |
          closing_id,billing_cycle,figure,amount
          1,2026-03-01,billed,100
          2,2026-04-01,billed,200
          3,2026-05-01,billed,300
          3,2026-03-01,billed,4
      - input: ref('int_cycle_figures')
        format: csv
        rows: |
          vendor,billing_cycle,figure,amount
          v,2026-03-01,billed,107
          v,2026-03-01,held,1
          v,2026-04-01,billed,205
    expect:
      format: csv
      rows: |
        billing_cycle,figure,is_closed,amount,adjustment_amount
        2026-03-01,billed,true,100,7
        2026-03-01,held,true,0,1
        2026-04-01,billed,false,205,0
        2026-05-01,billed,true,300,-300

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

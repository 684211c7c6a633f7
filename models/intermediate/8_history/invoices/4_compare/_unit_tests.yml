unit_tests:
  - name: a_line_is_over_its_price_only_beyond_rounding
    model: int_price_excesses
    given:
      - input: ref('int_line_allowances')
        format: csv
        rows: |
          line_key,charge_key,amount,usual_price,priced_amount,rounding_amount,is_by_charge,over_product,quantity,unit_price,price_step,units_step,cent,months
          1,1,12,0.01,10,0.01,false,,,,,,0.01,1
          2,2,10.005,0.01,10,0.01,false,,,,,,0.01,1
          3,3,13,,,0.01,false,3,10,1,0.01,0,0.01,1
    expect:
      format: csv
      rows: |
        line_key,price_excess
        1,2
        2,0
        3,3

  - name: a_charge_is_underbilled_only_beyond_the_tolerance
    model: int_underbilled_charges
    given:
      - input: ref('int_line_allowances')
        format: csv
        rows: |
          charge_key,per,charge_amount,counted_amount,tolerated_amount,charge_cents
          1,sms,7,10,10.1,0.01
          2,sms,9.95,10,10.1,0.01
          3,number,7,10,10,0.01
    expect:
      format: csv
      rows: |
        charge_key,amount
        1,3

  - name: a_count_is_exceeded_only_after_credits_and_late_billing
    model: int_count_excesses
    given:
      - input: ref('int_line_allowances')
        format: csv
        rows: |
          line_key,charge_key,item_key,amount,charge_amount,counted_amount,tolerated_amount,charge_cents,period_start
          1,1,1,10.1,10.1,10,10.1,0.01,2026-04-01
          2,2,2,18,18,10,10.1,0.01,2026-04-01
          3,3,3,15,15,10,10.1,0.01,2026-04-01
          4,4,4,15,15,10,10.1,0.01,2026-04-01
      - input: ref('int_price_excesses')
        format: csv
        rows: |
          line_key,charge_key,price_excess
          1,1,0
          2,2,3
          3,3,0
          4,4,2
      - input: ref('int_line_charges')
        format: csv
        rows: |
          charge_key,amount
          4,-3
      - input: ref('int_underbilled_charges')
        format: csv
        rows: |
          item_key,period_end,amount
          3,2026-03-31,4
      - {input: ref('int_daily_errors'), rows: []}
      - {input: ref('int_invoice_usage'), rows: []}
      - {input: ref('int_tolerated_padding'), rows: []}
    expect:
      format: csv
      rows: |
        line_key,price_excess,count_excess
        1,0,0
        2,3,5
        3,0,1
        4,0,2

  - name: a_line_is_corrected_for_its_arithmetic_then_its_price_then_its_quantity
    model: int_line_checks
    given:
      - input: ref('int_line_allowances')
        format: csv
        rows: |
          line_key,charge_key,over_product,cent,basis,vendor,counted_amount,tolerated_amount,period_start,period_end
          1,1,1,0.01,price_list,v,10,10.1,2026-03-01,2026-03-31
          2,2,0,0.01,deck,v,10,10.1,2026-03-01,2026-03-31
      - input: ref('int_count_excesses')
        format: csv
        rows: |
          line_key,charge_key,price_excess,count_excess
          1,1,4,5
          2,2,0,5
      - input: ref('int_unbilled_traffic')
        format: csv
        rows: |
          vendor,amount,period_start,period_end
          v,2,2026-03-01,2026-03-31
    expect:
      format: csv
      rows: |
        line_key,arithmetic_error,price_error,quantity_error
        1,1,3,5
        2,0,0,3

  - name: a_discount_is_given_whether_it_is_in_the_usage_or_on_a_credit
    model: int_withheld_discounts
    given:
      - input: ref('int_cycles')
        format: csv
        rows: |
          vendor,billing_cycle,period_start,period_end
          net,2026-03-01,2026-03-01,2026-03-31
          credited,2026-03-01,2026-03-01,2026-03-31
          half,2026-03-01,2026-03-01,2026-03-31
          none,2026-03-01,2026-03-01,2026-03-31
      - input: ref('int_invoice_detail')
        format: csv
        rows: |
          vendor,invoice_id,expected_amount,unbilled_amount,discount_amount,usage_lines,is_replaced,has_no_records,usage_tolerance,issue_order,period_start,period_end
          net,1,100,0,20,1,false,false,0.01,1,2026-03-01,2026-03-31
          credited,1,100,0,20,1,false,false,0.01,1,2026-03-01,2026-03-31
          half,1,100,0,20,1,false,false,0.01,1,2026-03-01,2026-03-31
          none,1,100,0,20,1,false,false,0.01,1,2026-03-01,2026-03-31
      - input: ref('int_line_charges')
        format: csv
        rows: |
          vendor,invoice_id,amount,bills_calls,bills_records
          net,1,80,true,true
          credited,1,100,true,true
          half,1,93,true,true
          none,1,100,true,true
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          line_key,vendor,line_type,amount,period_start,period_end
          1,credited,credit,-20,2026-03-01,2026-03-31
      - input: ref('int_daily_errors')
        format: csv
        rows: |
          vendor,invoice_id,amount
          half,1,3
      - {input: ref('int_invoice_usage'), rows: []}
      - {input: ref('int_line_checks'), rows: []}
      - {input: ref('int_tolerated_padding'), rows: []}
      - {input: ref('int_credit_candidates'), rows: []}
    expect:
      format: csv
      rows: |
        vendor,withheld_amount
        half,10
        none,20

  - name: traffic_is_unbilled_if_it_is_on_no_line_or_its_line_is_short
    model: int_unbilled_traffic
    given:
      - input: ref('int_line_charges')
        format: csv
        rows: |
          vendor,basis,period_start,period_end
          v,deck,2026-03-01,2026-03-31
      - {input: ref('int_charge_classes'), rows: []}
      - input: ref('int_hourly_traffic')
        format: csv
        rows: |
          vendor,vendor_date,direction,destination,amount,seconds
          v,2026-03-10,outbound,Cuba,3,120
          v,2026-03-10,outbound,,9,60
          v,2026-04-01,outbound,Cuba,9,60
      - input: ref('int_underbilled_charges')
        format: csv
        rows: |
          vendor,basis,amount,quantity,period_start,period_end
          v,deck,1,5,2026-03-01,2026-03-31
    expect:
      format: csv
      rows: |
        amount,minutes
        4,7

  - name: padding_within_the_tolerance_shows_only_on_nearly_every_call
    model: int_tolerated_padding
    given:
      - input: ref('int_daily_billing')
        format: csv
        rows: |
          vendor,stated_invoice_id,timed_records,tolerated_records,tolerated_seconds,tolerated_ticks
          v,padded,100,90,90,600000000000
          v,noisy,100,40,40,600000000000
          v,under a cent,100,90,90,600000000
      - {input: ref('int_invoice_days'), rows: []}
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id,is_comparable
          v,padded,true
          v,noisy,true
          v,under a cent,true
    expect:
      format: csv
      rows: |
        invoice_id,amount
        padded,1

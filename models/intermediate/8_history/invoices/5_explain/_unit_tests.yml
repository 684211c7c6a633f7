unit_tests:
  - name: a_part_month_is_claimed_only_where_the_contract_prorates
    model: int_rent_errors
    given:
      - input: ref('int_rentals')
        format: csv
        rows: |
          vendor,invoice_id,number,period_start,period_end,amount,repeated_amount,cent,holding,first_day_held,last_day_held,monthly_rent
          whole,final_month,1,2026-04-01,2026-04-30,3,0,0.01,held,2026-04-01,2026-04-10,3
          prorates,final_month,2,2026-04-01,2026-04-30,3,0,0.01,held,2026-04-01,2026-04-10,3
          prorates,done_already,3,2026-04-01,2026-04-30,1,0,0.01,held,2026-04-01,2026-04-10,3
          prorates,rent_unknown,4,2026-04-01,2026-04-30,3,0,0.01,held,2026-04-01,2026-04-10,
          whole,released_and_twice,5,2026-04-01,2026-04-30,6,3,0.01,released,,,
          whole,twice,6,2026-04-01,2026-04-30,6,3,0.01,held,2026-04-01,2026-04-30,3
          whole,no_inventory,8,2026-04-01,2026-04-30,3,0,0.01,unchecked,,,
      - input: ref('stg_invoice_terms')
        format: csv
        rows: |
          vendor,starts_on,ends_before,is_rent_prorated
          whole,1900-01-01,9999-12-31,false
          prorates,1900-01-01,9999-12-31,true
      - {input: ref('int_line_checks'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,error_type,error_subtype,amount,rests_on_logs
        final_month,rental_not_held,not_prorated,2,false
        rent_unknown,rental_not_held,not_prorated,2,false
        released_and_twice,rental_not_held,released,6,true
        twice,duplicate_charge,rent,3,false

  - name: an_error_says_what_it_rests_on
    model: int_price_errors
    given:
      - input: ref('int_line_checks')
        format: csv
        rows: |
          line_key,basis,per,charge_units,tiers,has_mixed_rates,arithmetic_error,price_error,quantity_error
          1,price_list,sms,10,[],,1,2,3
          2,deck,minute,10,[],false,0,2,0
          3,deck,minute,,[],false,0,0,3
          4,price_list,shortfall,,[],,0,0,3
    expect:
      format: csv
      rows: |
        line_key,error_type,error_subtype,rests_on_logs,rests_on_prices
        1,wrong_arithmetic,,false,false
        1,wrong_unit_price,,false,false
        1,wrong_quantity,,true,false
        2,wrong_unit_price,deck,false,true
        3,wrong_quantity,amount,true,true
        4,wrong_surcharge,commitment,false,false

  - name: an_error_that_rests_on_our_logs_or_prices_is_proved_only_while_they_are_confirmed
    model: int_invoice_claims
    given:
      - input: ref('int_price_errors')
        format: csv
        rows: |
          vendor,invoice_id,subject,rests_on_logs,rests_on_prices,rests_until
          v,1,stated price,false,false,2026-05-31
          v,1,count,true,false,2026-04-30
          v,1,later count,true,false,2026-05-01
          v,1,unlisted price,false,true,2026-03-31
          v,1,both,true,true,2026-04-30
      - input: ref('stg_vendors')
        format: csv
        rows: |
          vendor,logs_confirmed_until,prices_confirmed_until
          v,2026-04-30,2026-03-31
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id
          v,1
      - {input: ref('int_usage_errors'), rows: []}
      - {input: ref('int_rent_errors'), rows: []}
      - {input: ref('int_discount_errors'), rows: []}
      - {input: ref('int_missing_credits'), rows: []}
    expect:
      format: csv
      rows: |
        subject,proof
        stated price,contradiction
        count,confirmed
        later count,
        unlisted price,confirmed
        both,

  - name: an_invoice_above_complete_cdrs_rests_on_nothing_of_ours
    model: int_usage_errors
    given:
      - input: ref('int_invoice_usage')
        format: csv
        rows: |
          vendor,invoice_id,excess_amount,tolerance,vendor_records,uncharged_records,empty_days,usage_amount,currency
          plain,plain,2,0.01,90,0,4,21.37,USD
          sparse,sparse,2,0.01,90,0,5,21.37,USD
          round,round,2,0.01,90,0,0,25,USD
          chargeless,chargeless,2,0.01,90,90,0,21.37,USD
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          vendor,invoice_id,bills_calls,amount
          plain,plain,true,1
          sparse,sparse,true,1
          round,round,true,1
          chargeless,chargeless,true,1
      - {input: ref('int_invoices'), rows: []}
      - {input: ref('int_other_periods'), rows: []}
      - {input: ref('int_tolerated_padding'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,rests_on_logs,rests_on_prices
        plain,false,false
        sparse,true,false
        round,false,true
        chargeless,false,true

unit_tests:
  - name: invoices_and_the_inventory_refine_a_cause
    model: int_seconds_causes
    given:
      - input: ref('int_overcharges_to_diagnose')
        format: csv
        rows: |
          record_key,seconds_cause,direction,callee_e164,invoice_id,billed_seconds,expected_seconds,fits_ring_time,has_cheaper_pairing,vendor,vendor_date,seconds_amount
          1,duplicate_charge,outbound,,april,60,0,,,v,2026-03-10,1
          2,duplicate_charge,outbound,,,60,0,,true,v,2026-03-10,1
          3,phantom_call,inbound,18005550100,,60,0,,,v,2026-03-10,1
          4,phantom_call,inbound,18005550101,,60,0,,,v,2026-03-10,1
          5,phantom_call,inbound,18005550102,,60,0,,,v,2026-03-10,1
          6,unanswered_billed,outbound,,,0,0,,,v,2026-03-10,1
          7,duration_overbilled,outbound,,,43200,180,false,,v,2026-03-10,1
          8,duration_overbilled,outbound,,,60,40,true,,v,2026-03-10,1
          9,duration_overbilled,outbound,,,6,0,false,,v,2026-03-10,1
      - input: ref('int_invoice_days')
        format: csv
        rows: |
          vendor,vendor_date,invoice_id
          v,2026-03-10,march
      - input: ref('int_numbers_held')
        format: csv
        rows: |
          number_e164,vendor,held_until
          18005550100,v,2026-03-10
          18005550101,v,2026-03-09
    expect:
      format: csv
      rows: |
        record_key,error_type,error_subtype,needs_no_log
        1,rebilled_call,,false
        2,duplicate_charge,,false
        3,phantom_call,,false
        4,inbound_not_ours,,true
        5,inbound_not_ours,,false
        6,wrong_connect_fee,unanswered,false
        7,duration_overbilled,hung_call,false
        8,duration_overbilled,ring_time,false
        9,duration_overbilled,free_call,false

  - name: a_fee_is_told_from_a_rate_by_calls_of_different_lengths
    description: Row 1 has a fee and a dearer rate, row 2 only the rate. Record 9 could be either, so it is left a rate.
    model: int_fees_used
    given:
      - input: ref('int_overcharges_to_diagnose')
        format: csv
        rows: |
          record_key,rate_key,priced_seconds,billed_amount,pricing_amount,fee_units,jurisdiction,kind_decimals,vendor,day
          1,1,30,0.058,0.028,0,interstate,6,v,2026-03-10
          2,1,120,0.193,0.073,0,interstate,6,v,2026-03-10
          3,1,426,0.652,0.226,0,interstate,6,v,2026-03-10
          4,2,30,0.045,0.015,0,interstate,6,v,2026-03-10
          5,2,120,0.18,0.06,0,interstate,6,v,2026-03-10
          6,2,426,0.639,0.213,0,interstate,6,v,2026-03-10
          7,3,42,0.082,0.02,200000000,interstate,6,v,2026-03-10
          8,4,42,0.052,0.01,0,interstate,6,v,2026-03-10
          9,5,60,0.07,0.01,0,interstate,6,v,2026-03-10
    expect:
      format: csv
      rows: |
        record_key,extra_fee,is_repeated
        1,0.013,false
        2,0.013,false
        3,0.013,false
        7,0.02,true
        8,0.01,false

  - name: a_pricing_excess_is_split_among_rate_fee_and_rounding
    model: int_pricing_causes
    given:
      - input: ref('int_overcharges_to_diagnose')
        format: csv
        rows: |
          record_key,billed_amount,net_amount,pricing_amount,priced_seconds,rate_units,fee_units,decimals_shown,kind_decimals
          1,0.0186,0.0186,0.00999,42,123000000,0,6,6
          2,0.0386,0.0386,0.02999,42,123000000,0,6,6
          3,0.01,0.01,0.00139,42,123000000,0,6,6
          4,0.0234,0.0234,0.01479,42,123000000,0,6,6
          6,0.02861,0.02861,0.02,42,123000000,0,6,6
      - input: ref('int_fees_used')
        format: csv
        rows: |
          record_key,extra_fee,is_repeated
          1,0.005,false
          2,0.02,false
          6,0.02,true
      - input: ref('int_pricing_ways')
        format: csv
        rows: |
          record_key,precedence,error_type,error_subtype,least_charge,most_charge,ticks
          1,4,wrong_deck,stale_deck,0.0186,0.0186,
          1,1,wrong_jurisdiction,,0.0186,0.0186,
          2,4,wrong_deck,stale_deck,0.0186,0.0186,
          4,4,wrong_deck,stale_deck,0.0186,0.0186,
          3,0,,,0.00861,0.00861,5166000000
          4,0,,,0.00861,0.00861,5166000000
    expect:
      format: csv
      rows: |
        record_key,error_type,error_subtype,amount
        1,wrong_jurisdiction,,0.00999
        2,wrong_deck,stale_deck,0.00999
        2,wrong_connect_fee,uncontracted,0.02
        3,wrong_rounding,,0.00139
        4,wrong_rate,,0.01479
        6,wrong_connect_fee,repeated,0.02

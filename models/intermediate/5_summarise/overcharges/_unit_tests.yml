unit_tests:
  - name: an_excess_is_split_between_seconds_and_pricing
    description: A real call with no rate, and a record with no charge, give no claim.
    model: int_overcharge_steps
    given:
      - input: ref('int_calls_priced')
        format: csv
        rows: |
          record_key,expected_seconds,expected_amount,billed_seconds,billed_amount,reversed_amount,rate_key,price_key,rate_units,vendor,day
          1,60,0.06,60,0.06,,1,1,600000000,v,2026-03-10
          2,60,0.06,120,0.12,,1,1,600000000,v,2026-03-10
          3,60,0.06,60,0.09,,1,1,600000000,v,2026-03-10
          4,60,0.06,120,0.18,,1,1,600000000,v,2026-03-10
          5,60,0.06,120,0.08,,1,1,600000000,v,2026-03-10
          6,0,,60,0.5,,1,1,600000000,v,2026-03-10
          7,60,,120,0.5,,1,1,600000000,v,2026-03-10
          8,60,0.06,120,0.18,0.1,1,1,600000000,v,2026-03-10
          9,,0.002,30,0.03,,1,1,600000000,v,2026-03-10
          10,60,0.06,,0.09,,1,1,600000000,v,2026-03-10
          11,60,0.06,120,,,1,1,600000000,v,2026-03-10
      - input: ref('int_prices')
        rows:
          - {price_key: 1, vendor: v, day: 2026-03-10, has_increments: true, has_decimals: true, has_rounding: true, decimals: 6, rounding: up}
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          decimals_shown,vendor,day
          4,v,2026-03-10
    expect:
      format: csv
      rows: |
        record_key,seconds_amount,pricing_amount
        2,0.06,0
        3,0,0.03
        4,0.06,0.06
        5,0.02,0
        6,0.5,0
        8,0.02,0
        9,0.028,0
        10,0,0.03

  - name: what_an_unstated_term_could_explain_is_set_apart
    model: int_overcharge_steps
    given:
      - input: ref('int_calls_priced')
        format: csv
        rows: |
          record_key,price_key,stated_seconds,billed_seconds,billed_amount,expected_seconds,expected_amount,rate_key,rate_units,vendor,day
          1,1,42,42,0.0087,42,0.00861,1,123000000,v,2026-03-10
          2,1,42,42,0.01,42,0.00861,1,123000000,v,2026-03-10
          3,2,42,42,0.01,42,0.00861,1,123000000,v,2026-03-10
          4,3,60,60,0.0123,42,0.00861,1,123000000,v,2026-03-10
          5,3,600,600,0.123,42,0.00861,1,123000000,v,2026-03-10
      - input: ref('int_prices')
        format: csv
        rows: |
          price_key,has_increments,has_rounding,rounding,has_decimals,vendor,day
          1,true,false,up,false,v,2026-03-10
          2,true,true,down,false,v,2026-03-10
          3,false,false,up,false,v,2026-03-10
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          decimals_shown,vendor,day
          4,v,2026-03-10
    expect:
      format: csv
      rows: |
        record_key,unstated_rounding_amount,unstated_increment_amount,seconds_amount,pricing_amount
        1,0.00009,0,0,0
        2,0.00009,0,0,0.0013
        3,0,0,0,0.00139
        4,0.00009,0.0036,0,0
        5,0.00009,0.0123,0.102,0

  - name: increments_are_named_where_they_explain_the_seconds_better_than_ringing
    model: int_increments_used
    given:
      - input: ref('int_overcharge_steps')
        format: csv
        rows: |
          record_key,callee_e164,own_talk_ms,billed_seconds,vendor_duration_ms,fits_ring_time,expected_seconds,seconds_amount,tolerance_ms,first_increment_s,next_increment_s,vendor,day
          1,13055550100,20000,60,,false,24,1,1000,6,6,v,2026-03-10
          2,14155550100,20000,174,,false,24,1,1000,6,6,v,2026-03-10
          3,12125550100,40000,60,,true,24,1,1000,6,6,v,2026-03-10
          4,16175550100,20000,60,58000,false,24,1,1000,6,6,v,2026-03-10
      - input: ref('int_calls_priced')
        format: csv
        rows: |
          record_key,callee_e164,own_outcome,vendor,day
          1,13055550100,answered,v,2026-03-10
          2,14155550100,answered,v,2026-03-10
          3,12125550100,answered,v,2026-03-10
          4,16175550100,answered,v,2026-03-10
      - input: ref('common_increments')
        format: csv
        rows: |
          first_s,next_s
          60,60
          6,6
    expect:
      format: csv
      rows: |
        record_key,increments_used
        1,60/60

  - name: seconds_that_are_not_due_get_their_first_cause
    model: int_overcharges
    given:
      - input: ref('int_overcharge_steps')
        format: csv
        rows: |
          record_key,call_key,own_outcome,vendor,day
          1,,,v,2026-03-10
          2,,,v,2026-03-10
          3,3,unanswered,v,2026-03-10
          4,4,answered,v,2026-03-10
          5,5,answered,v,2026-03-10
      - input: ref('int_clocks')
        rows: []
      - input: ref('stg_own_calls')
        rows: []
      - input: ref('int_pairing_notes')
        format: csv
        rows: |
          record_key,is_repeated,has_cheaper_pairing
          2,true,false
          5,false,true
      - input: ref('int_calls_priced')
        rows: []
      - input: ref('int_increments_used')
        format: csv
        rows: |
          record_key,increments_used
          4,60/60
      - input: ref('stg_terms')
        rows: []
      - {input: ref('stg_vendor_records'), rows: []}
    expect:
      format: csv
      rows: |
        record_key,seconds_cause,has_cheaper_pairing
        1,phantom_call,false
        2,duplicate_charge,false
        3,unanswered_billed,false
        4,wrong_increment,false
        5,duration_overbilled,true

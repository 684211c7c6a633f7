unit_tests:
  - name: seconds_follow_the_increments_and_the_vendors_stand_within_the_tolerance
    description: Also an answered call of no length, a log without talk time, a CDR without seconds, and no answer.
    model: int_calls_priced
    given:
      - input: ref('int_calls_to_rate')
        format: csv
        rows: |
          call_key,record_key,class_key,own_outcome,own_talk_ms,stated_seconds,billed_amount,longest_ms
          1,1,1,answered,59980,120,0.12,0
          2,2,1,answered,59000,120,0.12,0
          3,3,1,answered,0,60,0.06,0
          4,4,1,answered,0,120,0.12,0
          5,5,1,answered,,600,0.6,0
          6,6,1,answered,60000,,0.06,0
          7,7,1,answered,60000,,0.12,0
          8,8,1,unanswered,0,60,0.06,0
          9,9,2,unanswered,0,60,0.06,0
          10,,3,answered,90000,,,0
          11,,3,answered,91000,,,0
          12,,4,answered,30499,,,0
          13,,4,answered,30500,,,0
          14,,4,answered,2999,,,0
          15,15,5,answered,60000,7200,14.40,0
      - input: ref('int_class_prices')
        format: csv
        rows: |
          class_key,rate_key,rate_units,first_increment_s,next_increment_s,has_increments,tolerance_ms,fraction_ms,free_under_ms,attempt_fee_units,decimals,rounding
          1,1,600000000,60,60,true,1000,0,0,0,4,up
          2,1,600000000,60,60,true,1000,0,0,20000000,4,up
          3,1,600000000,90,60,true,1000,0,0,0,4,up
          4,1,600000000,1,1,true,1000,499,3000,0,4,up
          5,,,1,1,true,1000,0,0,0,4,up
      - {input: ref('int_reversals'), rows: []}
      - {input: ref('stg_call_batches'), rows: []}
    expect:
      format: csv
      rows: |
        row_key,expected_seconds,expected_amount
        1,120,0.12
        2,60,0.06
        3,60,0.06
        4,60,0.06
        5,600,0.6
        6,60,0.06
        7,120,0.12
        8,0,0
        9,,0.002
        10,90,0.09
        11,150,0.15
        12,30,0.03
        13,31,0.031
        14,0,0
        15,60,0.12

  - name: a_charge_is_rounded_once_and_exactly
    description: In floating point, 108 s at 0.005 would round up to 0.0091.
    model: int_calls_priced
    given:
      - input: ref('int_calls_to_rate')
        format: csv
        rows: |
          call_key,class_key,own_outcome,own_talk_ms,longest_ms
          1,1,answered,108000,0
          2,2,answered,7000,0
          3,3,answered,7000,0
          4,4,answered,7000,0
          5,5,answered,7000,0
      - input: ref('int_class_prices')
        format: csv
        rows: |
          class_key,rate_units,fee_units,minimum_units,decimals,rounding,first_increment_s,next_increment_s,fraction_ms
          1,50000000,0,,4,up,1,1,0
          2,90000000,0,,4,half_up,1,1,0
          3,90000000,500000,,4,down,1,1,0
          4,90000000,0,100000000,4,down,1,1,0
          5,,,,4,up,1,1,0
      - {input: ref('int_reversals'), rows: []}
      - {input: ref('stg_call_batches'), rows: []}
    expect:
      format: csv
      rows: |
        row_key,expected_amount
        1,0.009
        2,0.0011
        3,0.0011
        4,0.01
        5,

unit_tests:
  - name: the_longest_prefix_in_force_wins_in_each_time_band
    model: int_prefix_rates
    given:
      - input: ref('stg_own_calls')
        format: csv
        rows: |
          vendor,callee_e164
          v,18765550123
          v,442079460123
      - {input: ref('stg_vendor_records'), rows: []}
      - {input: ref('int_vendor_only_records'), rows: []}
      - {input: ref('int_pairs_by_id'), rows: []}
      - input: ref('int_prefix_lengths')
        format: csv
        rows: |
          vendor,first_digit,prefix_digits
          v,1,4
          v,4,2
      - input: ref('int_vendor_calendar')
        format: sql
        rows: |
          select
              *, 'v' as vendor, ['peak', 'rest'] as stated_bands, epoch(date '2026-03-10')::bigint // 900 as utc_quarter
          from (values
              (1, 'peak'),
              (2, 'rest')
          ) as given (band_number, time_band)
      - input: ref('int_rates')
        format: sql
        rows: |
          select
              *, 'outbound' as direction, '' as origin_prefix, rate_key as interstate_units, effective_from as
              listed_from, null::bigint as awaited_rate_key
          from (values
              (1, 'v', '1', '', timestamp '2026-01-01', timestamp '2027-01-01'),
              (2, 'v', '1876', '', timestamp '2026-01-01', timestamp '2026-03-10 12:00:00'),
              (3, 'other', '1876', '', timestamp '2026-01-01', timestamp '2027-01-01'),
              (4, 'v', '44', 'peak', timestamp '2026-01-01', timestamp '2027-01-01'),
              (5, 'v', '44', '', timestamp '2026-01-01', timestamp '2027-01-01')
          ) as given (rate_key, vendor, prefix, time_band, effective_from, effective_to)
      - {input: ref('int_mended_routes'), rows: []}
    expect:
      format: csv
      rows: |
        rating_prefix,band_number,valid_from,rate_key
        1876,1,2026-01-01,2
        1876,2,2026-01-01,2
        1876,1,2026-03-10 12:00:00,1
        1876,2,2026-03-10 12:00:00,1
        44,1,2026-01-01,4
        44,2,2026-01-01,5

  - name: seconds_follow_the_increments_fractions_and_minimum
    model: int_calls_priced
    given:
      - input: ref('int_calls')
        format: csv
        rows: |
          call_key,vendor,own_talk_ms,callee_e164,own_outcome,direction,own_initiated_at
          1,long,1000,14155550123,answered,outbound,1970-01-01
          2,long,90000,14155550123,answered,outbound,1970-01-01
          3,long,91000,14155550123,answered,outbound,1970-01-01
          4,long,151000,14155550123,answered,outbound,1970-01-01
          5,long,0,14155550123,answered,outbound,1970-01-01
          6,up,30001,14155550123,answered,outbound,1970-01-01
          7,half,30499,14155550123,answered,outbound,1970-01-01
          8,half,30500,14155550123,answered,outbound,1970-01-01
          9,down,30999,14155550123,answered,outbound,1970-01-01
          10,down,400,14155550123,answered,outbound,1970-01-01
          11,least,3000,14155550123,answered,outbound,1970-01-01
          12,least,2999,14155550123,answered,outbound,1970-01-01
          13,silent,7000,14155550123,answered,outbound,1970-01-01
      - input: ref('int_vendor_calendar')
        format: csv
        rows: |
          vendor,first_increment_s,next_increment_s,fraction_ms,minimum_s,free_under_ms,tolerance_ms,band_number,utc_quarter
          long,90,60,0,0,0,1000,1,0
          up,1,1,0,0,0,1000,1,0
          half,1,1,499,0,0,1000,1,0
          down,1,1,999,0,0,1000,1,0
          least,6,6,0,20,3000,1000,1,0
          silent,,,0,0,0,1000,1,0
      - input: ref('int_prefix_lengths')
        format: csv
        rows: |
          vendor,first_digit,prefix_digits
          long,1,4
          up,1,4
          half,1,4
          down,1,4
          least,1,4
          silent,1,4
      - input: ref('int_prefix_rates')
        format: sql
        rows: |
          select
              *, unnest(['long', 'up', 'half', 'down', 'least', 'silent']) as vendor, 'outbound' as direction, 1
              as band_number, timestamp '1900-01-01' as valid_from, timestamp '2100-01-01' as valid_until, 3 as
              dearest_rate_key, null::struct(origin_prefix varchar, rate_key bigint)[] as origin_rates
          from (values
              (1, 1415::bigint)
          ) as given (rate_key, rating_prefix)
      - input: ref('int_rates')
        format: csv
        rows: |
          rate_key,prefix,indeterminate_units,fee_units
          1,1415,600000000,0
      - input: ref('nanp_area_codes')
        format: csv
        rows: |
          area_code,country,state
          212,US,NY
          415,US,CA
          628,US,CA
      - input: ref('int_reversals')
        rows: []
      - input: ref('stg_call_batches')
        rows: []
      - {input: ref('int_clocks'), rows: []}
      - {input: ref('stg_terms'), rows: []}
    expect:
      format: csv
      rows: |
        row_key,expected_seconds
        1,90
        2,90
        3,150
        4,210
        5,0
        6,31
        7,30
        8,31
        9,30
        10,0
        11,24
        12,0
        13,7

  - name: the_vendors_seconds_stand_within_the_tolerance
    description: Also an answered call of no length, a log without talk time, a record without seconds, and no answer.
    model: int_calls_priced
    given:
      - input: ref('int_calls')
        format: csv
        rows: |
          call_key,record_key,vendor,own_outcome,own_talk_ms,stated_seconds,billed_amount,callee_e164,direction,own_initiated_at
          1,1,v,answered,59980,120,0.12,14155550123,outbound,1970-01-01
          2,2,v,answered,59000,120,0.12,14155550123,outbound,1970-01-01
          3,3,v,answered,0,60,0.06,14155550123,outbound,1970-01-01
          4,4,v,answered,0,120,0.12,14155550123,outbound,1970-01-01
          5,5,v,answered,,600,0.6,14155550123,outbound,1970-01-01
          6,6,v,answered,60000,,0.06,14155550123,outbound,1970-01-01
          7,7,v,answered,60000,,0.12,14155550123,outbound,1970-01-01
          8,8,v,unanswered,0,60,0.06,14155550123,outbound,1970-01-01
          9,9,fee,unanswered,0,60,0.06,14155550123,outbound,1970-01-01
      - input: ref('int_vendor_calendar')
        format: csv
        rows: |
          vendor,first_increment_s,next_increment_s,attempt_fee_units,tolerance_ms,fraction_ms,band_number,utc_quarter
          v,60,60,0,1000,0,1,0
          fee,60,60,20000000,1000,0,1,0
      - input: ref('int_prefix_lengths')
        format: csv
        rows: |
          vendor,first_digit,prefix_digits
          v,1,4
          fee,1,4
      - input: ref('int_prefix_rates')
        format: sql
        rows: |
          select
              *, unnest(['v', 'fee']) as vendor, 'outbound' as direction, 1 as band_number, timestamp '1900-01-01'
              as valid_from, timestamp '2100-01-01' as valid_until, 3 as dearest_rate_key,
              null::struct(origin_prefix varchar, rate_key bigint)[] as origin_rates
          from (values
              (1, 1415::bigint)
          ) as given (rate_key, rating_prefix)
      - input: ref('int_rates')
        format: csv
        rows: |
          rate_key,prefix,indeterminate_units,fee_units
          1,1415,600000000,0
      - input: ref('nanp_area_codes')
        format: csv
        rows: |
          area_code,country,state
          212,US,NY
          415,US,CA
          628,US,CA
      - input: ref('int_reversals')
        rows: []
      - input: ref('stg_call_batches')
        rows: []
      - {input: ref('int_clocks'), rows: []}
      - {input: ref('stg_terms'), rows: []}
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

  - name: a_charge_is_fee_plus_seconds_rounded_once_and_exactly
    description: The second rate has its own increments and fees. Call 8 has no rate, and 9 is from a payphone.
    model: int_calls_priced
    given:
      - input: ref('int_calls')
        format: csv
        rows: |
          call_key,vendor,own_talk_ms,callee_e164,own_outcome,direction,own_initiated_at,own_extra
          1,up,60000,14155550123,answered,outbound,1970-01-01,
          2,up,1000,14155550123,answered,outbound,1970-01-01,
          3,half,7000,14155550123,answered,outbound,1970-01-01,
          4,down,7000,14155550123,answered,outbound,1970-01-01,
          5,exact,7000,14155550123,answered,outbound,1970-01-01,
          6,exact,61000,16285550123,answered,outbound,1970-01-01,
          7,down,61000,16285550123,answered,outbound,1970-01-01,
          8,up,60000,12125550123,answered,outbound,1970-01-01,
          9,up,60000,14155550123,answered,outbound,1970-01-01,"{""oli"": ""027""}"
      - input: ref('int_vendor_calendar')
        format: csv
        rows: |
          vendor,first_increment_s,next_increment_s,decimals,rounding,tolerance_ms,fraction_ms,band_number,utc_quarter,vendor_date
          up,1,1,4,up,1000,0,1,0,1970-01-01
          half,1,1,4,half_up,1000,0,1,0,
          down,1,1,4,down,1000,0,1,0,
          exact,1,1,,,1000,0,1,0,
      - input: ref('int_prefix_lengths')
        format: csv
        rows: |
          vendor,first_digit,prefix_digits
          up,1,4
          half,1,4
          down,1,4
          exact,1,4
      - input: ref('int_prefix_rates')
        format: sql
        rows: |
          select
              *, unnest(['up', 'half', 'down', 'exact']) as vendor, 'outbound' as direction, 1 as band_number,
              timestamp '1900-01-01' as valid_from, timestamp '2100-01-01' as valid_until, 3 as dearest_rate_key,
              null::struct(origin_prefix varchar, rate_key bigint)[] as origin_rates
          from (values
              (1, 1415::bigint),
              (2, 1628::bigint)
          ) as given (rate_key, rating_prefix)
      - input: ref('int_rates')
        format: csv
        rows: |
          rate_key,prefix,indeterminate_units,first_rate_units,fee_units,first_increment_s,next_increment_s
          1,1415,90000000,,0,,
          2,1628,200000000,100000000,500000,60,30
      - input: ref('nanp_area_codes')
        format: csv
        rows: |
          area_code,country,state
          212,US,NY
          415,US,CA
          628,US,CA
      - input: ref('int_reversals')
        rows: []
      - input: ref('stg_call_batches')
        rows: []
      - {input: ref('int_clocks'), rows: []}
      - input: ref('stg_terms')
        rows:
          - vendor: up
            starts_on: 1900-01-01
            ends_before: 9999-12-31
            marked_columns: "[oli]"
            marked_fees: "[{marks: [oli=27], direction: outbound, fee_units: 5000000000}]"
    expect:
      format: csv
      rows: |
        row_key,expected_amount
        1,0.009
        2,0.0002
        3,0.0011
        4,0.001
        5,0.00105
        6,0.02005
        7,0.02
        8,
        9,0.509

  - name: jurisdiction_follows_the_states_and_the_lrn_where_agreed
    model: int_calls_priced
    given:
      - input: ref('int_calls')
        format: csv
        rows: |
          call_key,vendor,caller_e164,lrn_e164,callee_e164,own_outcome,direction,own_initiated_at
          1,v,12125550100,,14155550123,answered,outbound,1970-01-01
          2,v,16285550100,,14155550123,answered,outbound,1970-01-01
          3,v,,,14155550123,answered,outbound,1970-01-01
          4,v,442079460123,,14155550123,answered,outbound,1970-01-01
          5,v,12125550100,16285550000,14155550123,answered,outbound,1970-01-01
          6,lrn,12125550100,16285550000,14155550123,answered,outbound,1970-01-01
          7,lrn,12125550100,,14155550123,answered,outbound,1970-01-01
      - input: ref('int_vendor_calendar')
        format: csv
        rows: |
          vendor,rates_on_lrn,tolerance_ms,fraction_ms,band_number,utc_quarter
          v,,1000,0,1,0
          lrn,true,1000,0,1,0
      - input: ref('int_prefix_lengths')
        format: csv
        rows: |
          vendor,first_digit,prefix_digits
          v,1,4
          lrn,1,4
      - input: ref('int_prefix_rates')
        format: sql
        rows: |
          select
              *, unnest(['v', 'lrn']) as vendor, 'outbound' as direction, 1 as band_number, timestamp '1900-01-01'
              as valid_from, timestamp '2100-01-01' as valid_until, 3 as dearest_rate_key,
              null::struct(origin_prefix varchar, rate_key bigint)[] as origin_rates
          from (values
              (1, 1415::bigint),
              (2, 1628::bigint)
          ) as given (rate_key, rating_prefix)
      - input: ref('int_rates')
        format: csv
        rows: |
          rate_key,prefix,interstate_units,intrastate_units,indeterminate_units
          1,1415,1,2,3
          2,1628,4,5,6
      - input: ref('nanp_area_codes')
        format: csv
        rows: |
          area_code,country,state
          212,US,NY
          415,US,CA
          628,US,CA
      - input: ref('int_reversals')
        rows: []
      - input: ref('stg_call_batches')
        rows: []
      - {input: ref('int_clocks'), rows: []}
      - {input: ref('stg_terms'), rows: []}
    expect:
      format: csv
      rows: |
        row_key,jurisdiction,rate_units
        1,interstate,1
        2,intrastate,2
        3,indeterminate,3
        4,indeterminate,3
        5,interstate,1
        6,interstate,4
        7,interstate,1

  - name: a_valid_caller_gets_its_origins_row_and_an_invalid_one_the_dearest
    model: int_calls_priced
    given:
      - input: ref('int_calls')
        format: csv
        rows: |
          call_key,vendor,caller_e164,callee_e164,own_outcome,direction,own_initiated_at
          1,v,442079460123,14155550123,answered,outbound,1970-01-01
          2,v,12125550100,14155550123,answered,outbound,1970-01-01
          3,v,,14155550123,answered,outbound,1970-01-01
          4,v,19995550100,14155550123,answered,outbound,1970-01-01
      - input: ref('int_vendor_calendar')
        format: csv
        rows: |
          vendor,tolerance_ms,fraction_ms,band_number,utc_quarter
          v,1000,0,1,0
      - input: ref('int_prefix_lengths')
        format: csv
        rows: |
          vendor,first_digit,prefix_digits
          v,1,4
      - input: ref('int_prefix_rates')
        format: sql
        rows: |
          select
              *, unnest(['v']) as vendor, 'outbound' as direction, 1 as band_number, timestamp '1900-01-01' as
              valid_from, timestamp '2100-01-01' as valid_until, 3 as dearest_rate_key, [('44',
              2)]::struct(origin_prefix varchar, rate_key bigint)[] as origin_rates
          from (values
              (1, 1415::bigint)
          ) as given (rate_key, rating_prefix)
      - input: ref('int_rates')
        format: csv
        rows: |
          rate_key,prefix
          1,1415
      - input: ref('nanp_area_codes')
        format: csv
        rows: |
          area_code,country,state
          212,US,NY
          415,US,CA
          628,US,CA
      - input: ref('int_reversals')
        rows: []
      - input: ref('stg_call_batches')
        rows: []
      - {input: ref('int_clocks'), rows: []}
      - {input: ref('stg_terms'), rows: []}
    expect:
      format: csv
      rows: |
        row_key,rate_key
        1,2
        2,1
        3,3
        4,3

unit_tests:
  - name: days_are_summed_with_undercharges_and_the_shortest_honest_timing
    model: int_daily_billing
    given:
      - input: ref('int_calls_priced')
        format: csv
        rows: |
          vendor,direction,call_key,record_key,own_outcome,own_talk_ms,price_key,day,vendor_duration_ms,billed_seconds,billed_amount,expected_seconds,expected_amount
          under,outbound,1,1,answered,7000,1,2026-03-10,,12,0.01,12,0.03
          timed,outbound,2,2,answered,7000,1,2026-03-10,6100,12,0.03,12,0.03
          no_charge,outbound,3,3,answered,300000,1,2026-03-10,,300,,300,0.5
          unanswered,outbound,4,4,unanswered,0,1,2026-03-10,,0,,0,0
          inbound,inbound,5,5,answered,2000,1,2026-03-10,,6,0.01,6,0.01
      - input: ref('int_prices')
        format: csv
        rows: |
          vendor,day,price_key,tolerance_ms
          under,2026-03-10,1,1000
          timed,2026-03-10,1,1000
    expect:
      format: csv
      rows: |
        vendor,connected_seconds,undercharged_amount,uncharged_records,repriced_amount
        under,6,0.02,0,
        timed,7,0,0,
        no_charge,61,,1,0.5
        unanswered,,,0,0
        inbound,,0,0,

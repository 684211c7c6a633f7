unit_tests:
  - name: the_unit_of_a_price_says_where_to_count
    model: int_things_to_count
    given:
      - input: ref('int_line_charges')
        format: csv
        rows: |
          charge_key,vendor,invoice_id,per
          1,v,1,sms
          2,v,1,inbound_minute
          3,v,1,number
          4,v,1,short_call
          5,v,1,shortfall
          6,v,1,
      - input: ref('stg_vendors')
        format: csv
        rows: |
          vendor,timezone
          v,UTC
    expect:
      format: csv
      rows: |
        charge_key,source
        1,usage_log
        2,call_log
        3,inventory
        4,records
        5,invoices

  - name: calls_are_counted_in_the_unit_of_their_price
    model: int_counted_calls
    given:
      - input: ref('int_things_to_count')
        format: csv
        rows: |
          count_key,per,marks,source,basis,direction,vendor,period_start,period_end
          1,attempt,,call_log,price_list,outbound,v,2026-03-01,2026-03-31
          2,unanswered_attempt,,call_log,price_list,outbound,v,2026-03-01,2026-03-31
          3,minute,,call_log,price_list,outbound,v,2026-03-01,2026-03-31
          4,call,[oli=27],call_log,price_list,outbound,v,2026-03-01,2026-03-31
          5,call,[oli=70],call_log,price_list,outbound,v,2026-03-01,2026-03-31
      - {input: ref('int_charge_classes'), rows: []}
      - input: ref('int_hourly_traffic')
        format: csv
        rows: |
          vendor,vendor_date,direction,is_logged,marks,attempts,calls,seconds
          v,2026-03-10,outbound,true,oli=27,10,4,300
    expect:
      format: csv
      rows: |
        count_key,quantity
        1,10
        2,6
        3,300
        4,4
        5,0

  - name: events_count_however_their_unit_is_punctuated
    model: int_counted_events
    given:
      - input: ref('int_things_to_count')
        format: csv
        rows: |
          count_key,per,source,vendor,begins_at,ends_at
          1,sms,usage_log,v,2026-03-01 00:00:00,2026-04-01 00:00:00
      - input: ref('int_hourly_rows')
        format: csv
        rows: |
          vendor,hour_start,unit,quantity
          v,2026-03-10 12:00:00,sms,1000
          v,2026-03-10 12:00:00,sms.,50
          v,2026-03-10 12:00:00,mms,7
          v,2026-04-01 00:00:00,sms,70
    expect:
      format: csv
      rows: |
        quantity,is_in_period
        1000,true
        50,true
        70,false

  - name: a_number_counts_if_we_held_it_on_any_day_of_the_period
    model: int_counted_numbers
    given:
      - input: ref('int_things_to_count')
        format: csv
        rows: |
          count_key,source,vendor,months,period_start,period_end
          1,inventory,v,1,2026-03-01,2026-03-31
      - input: ref('int_numbers_held')
        format: csv
        rows: |
          vendor,number,held_from,held_until,monthly_rent
          v,1,,,2
          v,2,,2026-03-01,
          v,3,,2026-02-28,2
          v,4,2026-04-02,,2
          w,5,,,2
    expect:
      format: csv
      rows: |
        quantity,next_month_quantity,unpriced_quantity,priced_amount
        2,1,1,2

  - name: short_calls_are_counted_in_the_cdrs
    model: int_counted_short_calls
    given:
      - input: ref('int_things_to_count')
        format: csv
        rows: |
          count_key,source,vendor,short_seconds,period_start,period_end
          1,records,v,6,2026-03-01,2026-03-31
      - input: ref('int_usage_periods')
        format: csv
        rows: |
          vendor,invoice_id,period_start,period_end
          v,1,2026-03-01,2026-03-31
      - {input: ref('int_invoice_shortfalls'), rows: []}
      - input: ref('int_daily_billing')
        format: csv
        rows: |
          vendor,vendor_date,is_listed,connected_seconds,calls
          v,2026-03-10,true,6,20
          v,2026-03-10,true,7,80
          v,2026-03-10,false,6,9
          v,2026-03-10,true,,50
    expect:
      format: csv
      rows: |
        population,quantity
        100,20

  - name: a_shortfall_is_the_commitment_less_the_invoices
    model: int_counted_shortfalls
    given:
      - input: ref('int_things_to_count')
        format: csv
        rows: |
          count_key,source,vendor,months,period_start,period_end
          1,invoices,v,1,2026-03-01,2026-03-31
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,is_replaced,monthly_commitment,committed_amount,period_start,period_end
          v,false,500,380,2026-03-01,2026-03-31
          v,true,500,70,2026-03-01,2026-03-31
    expect:
      format: csv
      rows: |
        quantity
        120

  - name: there_is_no_count_without_a_log_of_that_unit
    model: int_counts
    given:
      - input: ref('int_things_to_count')
        format: csv
        rows: |
          count_key,per,source,direction,vendor,period_start,period_end
          1,sms,usage_log,,v,2026-03-01,2026-03-31
          2,mms,usage_log,,v,2026-03-01,2026-03-31
          3,minute,call_log,outbound,v,2026-03-01,2026-03-31
      - input: ref('int_logged_days')
        format: csv
        rows: |
          vendor,vendor_date,source,kind,events,is_countable
          v,2026-03-10,usage_log,sms,9,true
          v,2026-03-10,call_log,outbound,4,true
      - input: ref('int_counted_calls')
        format: csv
        rows: |
          count_key,is_in_period,is_ours,quantity
          3,true,true,90
          3,true,false,600
      - input: ref('int_counted_events')
        format: csv
        rows: |
          count_key,is_in_period,quantity
          1,true,12
          1,false,70
      - {input: ref('int_counted_numbers'), rows: []}
      - {input: ref('int_counted_short_calls'), rows: []}
      - {input: ref('int_counted_shortfalls'), rows: []}
    expect:
      format: csv
      rows: |
        count_key,quantity
        1,12
        3,1.5

unit_tests:
  - name: a_doubt_holds_only_its_part_until_a_person_answers_or_decides
    model: int_invoice_errors
    given:
      - {input: ref('int_doubts_about_counts'), rows: []}
      - {input: ref('int_loose_credits'), rows: []}
      - {input: ref('int_daily_errors'), rows: []}
      - {input: ref('int_rent_errors'), rows: []}
      - {input: ref('int_price_errors'), rows: []}
      - {input: ref('int_missing_credits'), rows: []}
      - {input: ref('stg_vendors'), rows: [{vendor: v}]}
      - input: ref('int_invoices')
        format: sql
        rows: |
          select 'v' as vendor, null::date as period_start, []::varchar[] as commitment_base,
              0 as over_commitment, unnest([
              'released', 'grown', 'dismissed', 'in_part', 'answered', 'answered_and_in_doubt', 'proved'
          ]) as invoice_id
      - input: ref('int_usage_errors')
        format: csv
        rows: |
          vendor,invoice_id,subject,error_type,is_over_records,amount
          v,released,released,invoice_exceeds_cdrs,true,4
          v,grown,grown,invoice_exceeds_cdrs,true,6
          v,dismissed,dismissed,invoice_exceeds_cdrs,true,5
          v,in_part,in_part,invoice_exceeds_cdrs,true,5
          v,answered,answered,invoice_exceeds_cdrs,true,5
          v,answered_and_in_doubt,answered_and_in_doubt,invoice_exceeds_cdrs,true,5
          v,proved,proved,invoice_exceeds_cdrs,true,5
      - input: ref('int_doubts_about_usage')
        format: csv
        rows: |
          vendor,invoice_id,doubt_type,doubted_amount
          v,released,gap,
          v,grown,gap,
          v,in_part,gap,2
          v,answered,line,
          v,answered_and_in_doubt,line,
          v,answered_and_in_doubt,gap,1
      - input: ref('doubt_types')
        format: csv
        rows: |
          doubt_type,rank,hold_reason,answer_lasts,step
          line,1,line_in_doubt,true,Check
          gap,2,detail_incomplete,false,Deliver
      - input: ref('stg_doubt_answers')
        format: sql
        rows: |
          select
              left(md5('v|line'), 16) as doubt_id, 'released' as decision,
              'me' as decided_by, null::timestamp as decided_at, 'why' as decision_reason
      - input: ref('stg_claim_decisions')
        format: sql
        rows: |
          select
              left(md5('v|' || name || '|invoice_exceeds_cdrs|false|1'), 16) as error_id, 5 as decided_amount,
              {
                  'decision': if(name = 'dismissed', 'dismissed', 'released'), 'decided_by': 'me',
                  'decided_at': null::timestamp, 'decision_reason': 'why'
              } as answer,
              null::varchar[] as answered_types
          from unnest(['released', 'grown', 'dismissed']) as names (name)
    expect:
      format: csv
      rows: |
        invoice_id,amount,claim_status,hold_reason,decision
        released,4,claimable,,released
        grown,6,held,detail_incomplete,
        dismissed,5,dismissed,,dismissed
        in_part,3,claimable,,
        in_part,2,held,detail_incomplete,
        answered,5,claimable,,released
        answered_and_in_doubt,4,claimable,,
        answered_and_in_doubt,1,held,detail_incomplete,
        proved,5,claimable,,

  - name: a_rental_is_set_against_the_days_that_we_held_the_number
    model: int_rentals
    given:
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          line_key,vendor,invoice_id,line_type,number,number_e164,period_start,period_end,description,amount
          1,v,1,rental,last_day_first,1,2026-03-01,2026-03-31,,1
          2,v,1,rental,released,2,2026-03-01,2026-03-31,,1
          3,v,1,rental,later,3,2026-03-01,2026-03-31,,1
          4,v,1,rental,elsewhere,4,2026-03-01,2026-03-31,,1
          5,v,1,rental,unknown,5,2026-03-01,2026-03-31,,1
          6,v,1,rental,block,,2026-03-01,2026-03-31,,1
          7,unlisted,1,rental,unknown,5,2026-03-01,2026-03-31,,1
          8,v,1,rental,twice,6,2026-03-01,2026-03-31,rent,1
          9,v,1,rental,twice,6,2026-03-01,2026-03-31,rent,1
          10,v,1,rental,twice,6,2026-03-01,2026-03-31,directory,1
          11,v,1,rental,put_right,7,2026-03-01,2026-03-31,rent,1
          12,v,1,rental,put_right,7,2026-03-01,2026-03-31,rent,1
          13,v,1,rental,put_right,7,2026-03-01,2026-03-31,refund,-1
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id,is_replaced
          v,1,false
          unlisted,1,false
      - input: ref('int_numbers_held')
        format: csv
        rows: |
          number,vendor,held_from,held_until
          last_day_first,v,,2026-03-01
          released,v,,2026-02-28
          later,v,2026-04-01,
          elsewhere,w,,
          twice,v,,
          put_right,v,,
    expect:
      format: csv
      rows: |
        vendor,number,holding,amount,repeated_amount
        v,last_day_first,held,1,0
        v,released,released,1,0
        v,later,not_yet_held,1,0
        v,elsewhere,other_vendor,1,0
        v,unknown,unknown_number,1,0
        v,block,unchecked,1,0
        unlisted,unknown,unchecked,1,0
        v,twice,held,3,1
        v,put_right,held,1,0

  - name: a_part_month_is_claimed_only_where_the_contract_prorates
    model: int_rent_errors
    given:
      - input: ref('int_rentals')
        format: csv
        rows: |
          vendor,invoice_id,number,period_start,period_end,amount,repeated_amount,coin,holding,first_day_held,last_day_held,monthly_rent
          whole,final_month,1,2026-04-01,2026-04-30,3,0,0.01,held,2026-04-01,2026-04-10,3
          prorates,final_month,2,2026-04-01,2026-04-30,3,0,0.01,held,2026-04-01,2026-04-10,3
          prorates,done_already,3,2026-04-01,2026-04-30,1,0,0.01,held,2026-04-01,2026-04-10,3
          prorates,rent_unknown,4,2026-04-01,2026-04-30,3,0,0.01,held,2026-04-01,2026-04-10,
          whole,released_and_twice,5,2026-04-01,2026-04-30,6,3,0.01,released,,,
          whole,twice,6,2026-04-01,2026-04-30,6,3,0.01,held,2026-04-01,2026-04-30,3
          whole,row_refused,+12125550107,2026-04-01,2026-04-30,3,0,0.01,unknown_number,,,
          whole,no_inventory,8,2026-04-01,2026-04-30,3,0,0.01,unchecked,,,
      - input: ref('stg_invoice_terms')
        format: csv
        rows: |
          vendor,starts_on,ends_before,is_rent_prorated
          whole,1900-01-01,9999-12-31,false
          prorates,1900-01-01,9999-12-31,true
      - input: ref('stg_batches')
        format: csv
        rows: |
          batch_id,kind,status,file
          1,inventory,loaded,numbers.csv
      - input: ref('stg_rejected_rows')
        rows:
          - {batch_id: 1, raw_text: "(212) 555-0107,whole,31st of June", is_harmless: false}
      - input: ref('int_numbers_held')
        rows: []
      - input: ref('stg_vendors')
        rows: []
      - {input: ref('int_line_checks'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,error_type,error_subtype,amount,doubt_type
        final_month,rental_not_held,not_prorated,2,
        rent_unknown,rental_not_held,not_prorated,2,rent_unknown
        released_and_twice,rental_not_held,released,6,
        twice,duplicate_charge,rent,3,
        row_refused,rental_not_held,unknown_number,3,unread_inventory

  - name: tax_is_corrected_for_its_rate_then_for_claims_then_for_held_claims
    model: int_tax_errors
    given:
      - input: ref('int_invoice_lines')
        format: sql
        rows: |
          select
              *, row_number() over () as line_key, 'USD' as currency, 0.01 as coin, line_type = 'usage' as bills_calls,
              [place] as meanings, false as is_type_guessed, '' as description, '' as file, 1 as line
          from (values
              ('v', 'all_three', 'usage', 100, null, ''),
              ('v', 'all_three', 'tax', 25, '', ''),
              ('v', 'wrong_base', 'usage', 100, null, ''),
              ('v', 'wrong_base', 'rental', 50, null, ''),
              ('v', 'wrong_base', 'tax', 30, '', ''),
              ('v', 'rounded', 'usage', 100.01, null, ''),
              ('v', 'rounded', 'tax', 20.01, '', ''),
              ('v', 'undertaxed', 'usage', 100, null, ''),
              ('v', 'undertaxed', 'tax', 19, '', ''),
              ('v', 'line_refused', 'tax', 5, '', ''),
              ('unstated', '1', 'tax', 5, '', ''),
              ('levied', 'levy', 'usage', 60, null, 'interstate'),
              ('levied', 'levy', 'usage', 40, null, 'intrastate'),
              ('levied', 'levy', 'tax', 30, 'usf', ''),
              ('levied', 'levy', 'tax', 5, 'state', '')
          ) as lines (vendor, invoice_id, line_type, amount, tax_name, place)
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id,currency,period_start,period_end,may_lack_lines,is_replaced
          v,all_three,USD,2026-03-01,2026-03-31,false,false
          v,wrong_base,USD,2026-03-01,2026-03-31,false,false
          v,rounded,USD,2026-03-01,2026-03-31,false,false
          v,undertaxed,USD,2026-03-01,2026-03-31,false,false
          v,line_refused,USD,2026-03-01,2026-03-31,true,false
          levied,levy,USD,2026-03-01,2026-03-31,false,false
          unstated,1,USD,2026-03-01,2026-03-31,false,false
      - input: ref('stg_invoice_terms')
        rows:
          - vendor: v
            starts_on: 1900-01-01
            ends_before: 9999-12-31
            taxes: '[{tax_name: "", percent: 20, base: [usage], base_patterns: [], jurisdictions: []}]'
          - vendor: levied
            starts_on: 1900-01-01
            ends_before: 9999-12-31
            taxes: >-
              [{tax_name: usf, percent: 30, base: [usage], base_patterns: [], jurisdictions: [interstate]},
              {tax_name: state, percent: 5, base: [usage], base_patterns: [], jurisdictions: []}]
          - {vendor: unstated, starts_on: 1900-01-01, ends_before: 9999-12-31}
      - input: ref('int_daily_errors')
        format: csv
        rows: |
          vendor,invoice_id,currency,amount,claim_status
          v,all_three,USD,10,claimable
          v,all_three,USD,5,held
          v,all_three,USD,20,dismissed
          v,undertaxed,USD,10,claimable
      - input: ref('int_invoice_errors')
        format: csv
        rows: |
          vendor,invoice_id,line_key,line_type,currency,amount,claim_status
          v,wrong_base,4,rental,USD,50,claimable
      - {input: ref('int_hourly_traffic'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,error_subtype,amount,doubt_type
        all_three,rate_or_base,5,
        all_three,on_overcharges,2,
        all_three,on_held_claims,1,tax_on_held_claims
        all_three,on_dismissed_claims,4,tax_on_dismissed_claims
        wrong_base,rate_or_base,10,
        undertaxed,on_overcharges,1,
        line_refused,rate_or_base,5,unread_lines
        levy,rate_or_base,12,

  - name: a_line_is_put_right_for_its_arithmetic_then_its_price_then_its_quantity
    model: int_line_checks
    given:
      - input: ref('int_line_charges')
        format: csv
        rows: |
          line_key,charge_key,description,quantity,unit_price,amount,price,tiers,fee_on,basis,per,vendor,period_start,period_end,months,coin,meanings
          1,1,right,1000,0.01,10,0.01,[],,price_list,sms,v,2026-03-01,2026-03-31,1,0.01,[]
          2,2,misadded,1000,0.01,13,0.01,[],,price_list,sms,v,2026-03-01,2026-03-31,1,0.01,[]
          3,3,dear,1000,0.012,12,0.01,[],,price_list,sms,v,2026-03-01,2026-03-31,1,0.01,[]
          4,4,within the tolerance,1010,0.01,10.1,0.01,[],,price_list,sms,v,2026-03-01,2026-03-31,1,0.01,[]
          5,5,all three,1500,0.012,19,0.01,[],,price_list,sms,v,2026-03-01,2026-03-31,1,0.01,[]
          6,6,tier missed,1000,0.01,10,0.01,"[{above: 600, price: 0.005}]",excess,price_list,sms,v,2026-03-01,2026-03-31,1,0.01,[]
          7,7,minutes at a dear rate,1000,0.015,15,,[],,deck,minute,v,2026-03-01,2026-03-31,1,0.01,[]
          8,8,too many minutes,1200,0.01,12,,[],,deck,minute,v,2026-03-01,2026-03-31,1,0.01,[]
      - input: ref('int_charge_counts')
        format: csv
        rows: |
          charge_key,counted_quantity,least_quantity,tolerated_quantity,counted_amount,tolerated_amount,price,lowest_price,highest_price
          1,1000,990,1010,10,10.1,0.01,,
          2,1000,990,1010,10,10.1,0.01,,
          3,1000,990,1010,10,10.1,0.01,,
          4,1000,990,1010,10,10.1,0.01,,
          5,1000,990,1010,10,10.1,0.01,,
          6,1000,990,1010,8,8.05,0.01,,
          7,1000,990,1010,10,10.1,0.01,0.01,0.01
          8,1000,990,1010,10,10.1,0.01,0.01,0.01
      - input: ref('stg_terms')
        rows: [{vendor: v, starts_on: 1900-01-01, ends_before: 9999-12-31, decimals: 6}]
      - {input: ref('int_daily_errors'), rows: []}
      - {input: ref('int_usage_errors'), rows: []}
      - {input: ref('int_hourly_traffic'), rows: []}
    expect:
      format: csv
      rows: |
        description,arithmetic_error,price_error,quantity_error
        right,0,0,0
        misadded,3,0,0
        dear,0,2,0
        within the tolerance,0,0,0
        all three,1,3,5
        tier missed,0,2,0
        minutes at a dear rate,0,5,0
        too many minutes,0,0,2

  - name: a_charge_is_what_we_counted_at_the_contracts_price
    model: int_charge_counts
    given:
      - input: ref('int_line_charges')
        format: csv
        rows: |
          charge_key,per,price,tiers,fee_on,allowed_percent,marks,basis,direction,vendor,period_start,period_end,months,tolerance_percent
          1,sms,0.01,[],,,,price_list,outbound,v,2026-03-01,2026-03-31,1,1
          2,sms,0.01,"[{above: 600, price: 0.005}]",all,,,price_list,outbound,v,2026-03-01,2026-03-31,1,1
          3,number,0.75,[],,,,price_list,outbound,v,2026-03-01,2026-03-31,1,1
          4,unanswered_attempt,0.1,[],excess,60,,price_list,outbound,v,2026-03-01,2026-03-31,1,1
          5,attempt,0.1,[],,80,,price_list,outbound,v,2026-03-01,2026-03-31,1,1
          6,call,0.5,[],,,[oli=27],price_list,outbound,v,2026-03-01,2026-03-31,1,1
          7,shortfall,1,[],,,,price_list,outbound,v,2026-03-01,2026-03-31,1,1
          8,never_logged,1,[],,,,price_list,outbound,v,2026-03-01,2026-03-31,1,1
      - {input: ref('stg_vendors'), rows: [{vendor: v, timezone: UTC}]}
      - input: ref('stg_terms')
        rows: [{vendor: v, starts_on: 1900-01-01, ends_before: 9999-12-31, tolerance_ms: 1000}]
      - input: ref('int_hourly_rows')
        format: csv
        rows: |
          vendor,day,hour_start,unit,quantity,row_count,repeated_count
          v,2026-03-10,2026-03-10 12:00:00,sms,1000,900,0
          v,2026-04-01,2026-04-01 00:00:00,sms,70,70,0
      - input: ref('int_hourly_traffic')
        format: csv
        rows: |
          vendor,vendor_date,hour_start,direction,is_logged,marks,attempts,calls
          v,2026-03-10,2026-03-10 12:00:00,outbound,true,,990,296
          v,2026-03-10,2026-03-10 12:00:00,outbound,true,oli=27,10,4
      - input: ref('int_daily_totals')
        rows: [{vendor: v, vendor_date: 2026-03-10, direction: outbound, own_calls: 1000}]
      - input: ref('int_numbers_held')
        rows: [{vendor: v, number: "1"}, {vendor: v, number: "2"}, {vendor: v, number: "3", held_until: 2026-02-28}]
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,period_start,period_end,is_replaced,monthly_commitment,committed_amount
          v,2026-03-01,2026-03-31,false,500,380
      - {input: ref('int_usage_periods'), rows: []}
      - {input: ref('int_invoice_shortfalls'), rows: []}
      - {input: ref('int_daily_billing'), rows: []}
    expect:
      format: csv
      rows: |
        charge_key,counted_quantity,tolerated_quantity,counted_amount
        1,1000,1010,10
        2,1000,1010,5
        3,2,2,1.5
        4,100,110,10
        5,0,0,0
        6,4,4.04,2
        7,120,120,120

unit_tests:
  - name: tax_is_corrected_for_its_rate_then_for_claims_then_for_held_claims
    model: int_tax_errors
    given:
      - input: ref('int_tax_bases')
        format: csv
        rows: |
          vendor,invoice_id,tax_name,currency,tax_amount,tax_on_base,tax_percent,tolerance,is_on_calls,overcharged_outside
          v,all_three,VAT,USD,25,20,20,0.01,true,0
          v,rounded,VAT,USD,20.01,20.002,20,0.01,true,0
          v,undertaxed,VAT,USD,19,20,20,0.01,true,0
      - input: ref('int_daily_errors')
        format: csv
        rows: |
          vendor,invoice_id,currency,amount,claim_status
          v,all_three,USD,10,claimable
          v,all_three,USD,5,held
          v,all_three,USD,20,dismissed
          v,undertaxed,USD,10,claimable
      - {input: ref('int_invoice_errors'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,error_subtype,amount,proof
        all_three,rate_or_base,5,contradiction
        all_three,on_overcharges,2,contradiction
        all_three,on_held_claims,1,
        all_three,on_dismissed_claims,4,
        undertaxed,on_overcharges,1,contradiction

  - name: rent_is_held_where_the_inventory_or_the_line_is_unclear
    model: int_doubts_about_rent
    given:
      - input: ref('int_invoice_claims')
        format: csv
        rows: |
          claim_key,rental_key,error_type,error_subtype
          1,1,rental_not_held,unknown_number
          2,2,rental_not_held,not_prorated
          3,3,rental_not_held,released
          4,4,rental_not_held,released
      - input: ref('int_rentals')
        format: csv
        rows: |
          rental_key,vendor,number,holding,is_type_guessed
          1,v,+12125550107,unknown_number,false
          2,v,2,held,false
          3,v,3,released,true
          4,v,4,released,false
      - input: ref('stg_batches')
        format: csv
        rows: |
          batch_id,kind,file
          1,inventory,numbers.csv
      - input: ref('stg_rejected_rows')
        rows: [{batch_id: 1, raw_text: "(212) 555-0107,v,31st of June", is_harmless: false}]
      - {input: ref('int_inventory_limits'), rows: []}
      - {input: ref('int_numbers_held'), rows: []}
    expect:
      format: csv
      rows: |
        claim_key,doubt_type
        1,count_incomplete
        2,price_unknown
        3,line_unclear

  - name: a_doubt_holds_only_its_part_until_a_person_answers_or_decides
    model: int_invoice_errors
    given:
      - {input: ref('int_doubts_about_counts'), rows: []}
      - {input: ref('int_doubts_about_lines'), rows: []}
      - {input: ref('int_doubts_about_rent'), rows: []}
      - {input: ref('int_doubts_about_discounts'), rows: []}
      - {input: ref('int_doubts_about_payment'), rows: []}
      - input: ref('int_invoice_claims')
        format: csv
        rows: |
          claim_key,vendor,invoice_id,subject,amount,error_type,first_twin,lacks_logs
          1,v,released,released,4,invoice_exceeds_cdrs,0,false
          2,v,grown,grown,6,invoice_exceeds_cdrs,0,false
          3,v,dismissed,dismissed,5,invoice_exceeds_cdrs,0,false
          4,v,in_part,in_part,5,invoice_exceeds_cdrs,0,false
          5,v,answered,answered,5,invoice_exceeds_cdrs,0,false
          6,v,answered_and_in_doubt,answered_and_in_doubt,5,invoice_exceeds_cdrs,0,false
          7,v,proved,proved,5,invoice_exceeds_cdrs,0,false
          8,v,unproved,unproved,5,invoice_exceeds_cdrs,0,true
      - input: ref('int_doubts_about_usage')
        format: csv
        rows: |
          claim_key,doubt_type,doubted_amount
          1,gap,
          2,gap,
          4,gap,2
          5,line,
          6,line,
          6,gap,1
      - input: ref('doubt_types')
        format: csv
        rows: |
          doubt_type,rank,hold_reason,answer_lasts,step
          line,1,line_in_doubt,true,Check
          gap,2,detail_incomplete,false,Deliver
          count_not_confirmed,3,logs_incomplete,false,Confirm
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
        answered_and_in_doubt,4,claimable,,released
        answered_and_in_doubt,1,held,detail_incomplete,
        proved,5,claimable,,
        unproved,5,held,logs_incomplete,

unit_tests:
  - name: credits_take_money_off_and_a_later_file_restates_lines
    model: stg_invoice_lines
    given:
      - input: source('raw', 'invoice')
        format: csv
        rows: |
          batch_id,position,vendor,invoice_id,line_type,period_start,period_end,amount
          1,1,v,unsigned,credit,2026-03-01,2026-03-31,5
          1,2,v,signed,credit,2026-03-01,2026-03-31,-5
          1,3,v,signed,credit,2026-03-01,2026-03-31,2
          1,4,v,reissued,usage,2026-03-01,2026-03-31,10
          1,5,v,reissued,surcharge,2026-03-01,2026-03-31,3
          2,1,v,reissued,usage,2026-03-01,2026-03-31,9
          1,6,v,halves,usage,2026-03-01,2026-03-15,4
          2,2,v,halves,usage,2026-03-16,2026-03-31,6
          2,3,v,signed,rental,2026-03-01,2026-03-31,1
      - input: ref('stg_line_types')
        format: sql
        rows: |
          select
              (batch_id::bigint << 32) + position as line_key, line_type, false as is_type_guessed,
              false as is_untyped, []::varchar[] as meanings, []::varchar[] as naming_words
          from (values
              (1, 1, 'credit'), (1, 2, 'credit'), (1, 3, 'credit'), (1, 4, 'usage'), (1, 5, 'surcharge'),
              (2, 1, 'usage'), (1, 6, 'usage'), (2, 2, 'usage'), (2, 3, 'rental')
          ) as types (batch_id, position, line_type)
      - input: ref('stg_batches')
        format: csv
        rows: |
          batch_id,name_series,file_order
          1,invoice,1
          2,invoice,2
      - input: source('ledger', 'replaced_rows')
        rows: []
      - input: ref('stg_vendors')
        format: csv
        rows: |
          vendor
          v
      - input: ref('dialling_plans')
        rows: []
      - input: ref('dialling_codes')
        rows: []
    expect:
      format: csv
      rows: |
        invoice_id,amount,is_restated
        unsigned,-5,false
        signed,-5,false
        signed,2,false
        signed,1,false
        reissued,10,true
        reissued,3,true
        reissued,9,false
        halves,4,false
        halves,6,false

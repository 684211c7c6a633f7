unit_tests:
  - name: a_rental_is_set_against_the_days_that_we_held_the_number
    model: int_rentals
    given:
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          line_key,vendor,invoice_id,line_type,number,number_e164,period_start,period_end,description,amount,has_period
          1,v,1,rental,last_day_first,1,2026-03-01,2026-03-31,,1,true
          2,v,1,rental,released,2,2026-03-01,2026-03-31,,1,true
          3,v,1,rental,later,3,2026-03-01,2026-03-31,,1,true
          4,v,1,rental,elsewhere,4,2026-03-01,2026-03-31,,1,true
          5,v,1,rental,unknown,5,2026-03-01,2026-03-31,,1,true
          6,v,1,rental,block,,2026-03-01,2026-03-31,,1,true
          7,unlisted,1,rental,unknown,5,2026-03-01,2026-03-31,,1,true
          8,v,1,rental,twice,6,2026-03-01,2026-03-31,rent,1,true
          9,v,1,rental,twice,6,2026-03-01,2026-03-31,rent,1,true
          10,v,1,rental,twice,6,2026-03-01,2026-03-31,directory,1,true
          11,v,1,rental,put_right,7,2026-03-01,2026-03-31,rent,1,true
          12,v,1,rental,put_right,7,2026-03-01,2026-03-31,rent,1,true
          13,v,1,rental,put_right,7,2026-03-01,2026-03-31,refund,-1,true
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

  - name: each_line_is_checked_against_the_first_source_that_knows_it
    model: int_line_bases
    given:
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          line_key,vendor,invoice_id,line_type,bills_calls,tax_name,has_period,amount,meanings,naming_words,currency,contract_currency
          1,v,listed,usage,true,,true,5,[],[],USD,USD
          2,v,unlisted,usage,true,,true,5,[],[],USD,USD
          3,v,listed,surcharge,false,,true,5,[],[],USD,USD
          4,v,listed,tax,false,VAT,true,5,[],[],USD,USD
          5,v,listed,rental,false,,true,5,[numbers],[],USD,USD
          6,v,listed,rental,false,,true,5,[],[],USD,USD
          7,v,listed,surcharge,false,,false,5,[],[],USD,USD
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id,has_no_records,is_replaced
          v,listed,false,false
          v,unlisted,true,false
      - input: ref('int_line_prices')
        format: csv
        rows: |
          line_key,price,per
          3,0.01,sms
          7,0.01,sms
      - input: ref('int_rentals')
        format: csv
        rows: |
          rental_key,line_keys,holding
          6,[6],released
    expect:
      format: csv
      rows: |
        line_key,basis,per
        1,records,
        2,deck,minute
        3,price_list,sms
        4,tax,
        5,inventory,number
        6,holding,
        7,price_list,

  - name: a_line_names_a_destination_of_the_deck_or_is_for_the_other_calls
    model: int_line_charges
    given:
      - input: ref('int_line_bases')
        format: csv
        rows: |
          line_key,vendor,invoice_id,basis,direction,naming_words,meanings
          1,v,1,deck,outbound,[cuba],[]
          2,v,1,deck,outbound,[elsewhere],[calls]
          3,v,1,deck,outbound,[pages],[]
      - input: ref('int_call_classes')
        format: csv
        rows: |
          vendor,direction,words
          v,outbound,"[cuba, mobile]"
      - {input: ref('int_invoice_usage'), rows: []}
    expect:
      format: csv
      rows: |
        line_key,basis,is_unknown_name
        1,deck,false
        2,deck,true
        3,,false

  - name: a_class_of_calls_belongs_to_the_line_that_names_it_most_closely
    model: int_charge_classes
    given:
      - input: ref('int_line_charges')
        format: csv
        rows: |
          charge_key,vendor,basis,direction,destination_words,meanings,period_start,period_end
          1,v,deck,outbound,[cuba],[],2026-03-01,2026-03-31
          2,v,deck,outbound,"[cuba, mobile]",[],2026-03-01,2026-03-31
          3,v,deck,outbound,[],[],2026-03-01,2026-03-31
      - input: ref('int_call_classes')
        format: sql
        rows: |
          select
              hash('v', 'outbound', name, 'international') as class_key, 'v' as vendor, 'outbound' as direction,
              string_split(name, ' ') as words, false as is_free
          from unnest(['cuba', 'cuba mobile', 'peru']) as names (name)
      - input: ref('int_destination_rates')
        format: csv
        rows: |
          vendor,direction,jurisdiction,destination,rate_units,has_fees,effective_from,effective_to
          v,outbound,international,cuba,1000000000,false,2026-01-01,2027-01-01
          v,outbound,international,cuba mobile,2000000000,false,2026-01-01,2027-01-01
          v,outbound,international,peru,3000000000,false,2026-01-01,2027-01-01
    expect:
      format: csv
      rows: |
        charge_key,highest_deck_rate
        1,0.1
        2,0.2
        3,0.3

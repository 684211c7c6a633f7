unit_tests:
  - name: a_wording_is_plain_only_if_all_its_words_belong_to_its_type
    model: stg_line_wordings
    given:
      - input: source('raw', 'invoice')
        format: csv
        rows: |
          description
          Outbound calls
          Calls to the help desk
          Sales tax 8%
          Tax advice
          Short calls
          Line rental
      - input: ref('line_words')
        format: csv
        rows: |
          meaning,words
          filler,outbound
          filler,calls
          calls,calls
          traffic,calls
          tax,tax
          beside_tax,sales
          fee,short calls
          rental,rental
          rented_thing,line
    expect:
      format: csv
      rows: |
        wording,line_type,is_plain
        Outbound calls,usage,true
        Calls to the help desk,usage,false
        Sales tax 8%,tax,true
        Tax advice,tax,false
        Short calls,surcharge,false
        Line rental,rental,true

  - name: a_type_is_a_guess_unless_the_invoice_states_it_or_says_it_in_plain_words
    model: stg_line_types
    given:
      - input: source('raw', 'invoice')
        format: csv
        rows: |
          batch_id,position,line_type,is_type_guessed,section,description,destination,number,amount
          0,1,rental,false,,Calls,,,1
          0,2,,true,,Calls,,,1
          0,3,,true,,Calls to the help desk,,,1
          0,4,,true,Calls,Zone 1,,,1
          0,5,,true,,Calls,,2025550100,1
          0,6,,true,,Zone 1,,2025550100,1
          0,7,,true,,,Cuba,,1
          0,8,usage,true,,Zone 1,,,1
          0,9,,true,,Calls,,,-1
      - input: ref('stg_line_wordings')
        format: csv
        rows: |
          wording,line_type,is_plain,meanings,naming_words
          Calls,usage,true,[calls],[]
          Calls to the help desk,usage,false,[calls],[desk]
          Zone 1,,false,[],[zone]
          Cuba,,false,[],[cuba]
    expect:
      format: csv
      rows: |
        line_key,line_type,is_type_guessed
        1,rental,false
        2,usage,false
        3,usage,true
        4,usage,true
        5,surcharge,true
        6,rental,true
        7,usage,false
        8,surcharge,true
        9,credit,true

unit_tests:
  - name: what_was_agreed_and_what_came_of_escalating_can_be_credited_apart
    model: int_credit_candidates
    given:
      - {input: ref('int_invoices'), rows: []}
      - input: ref('stg_sent_disputes')
        rows:
          - vendor: v
            dispute_id: D1
            invoice_id: INV-1
            currency: USD
            state: accepted
            claimed_amount: 10
            denied_amount: 0
            instalments: "[4, 6]"
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          line_key,vendor,invoice_id,line_type,currency,amount
          1,v,NEXT,credit,USD,-4
          2,v,LAST,credit,USD,-6
          3,v,LAST,credit,USD,-5
      - {input: ref('stg_invoice_terms'), rows: []}
    expect:
      rows:
        - {line_key: 1, dispute_id: D1, tied_by: amount}
        - {line_key: 2, dispute_id: D1, tied_by: amount}

  - name: a_credit_is_tied_by_reference_then_description_then_a_sure_amount
    model: int_credit_candidates
    given:
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id
          v,INV-1
          v,INV-2
          v,INV-10
      - input: ref('stg_sent_disputes')
        format: csv
        rows: |
          vendor,dispute_id,invoice_id,invoiced_on,currency,state,claimed_amount,denied_amount
          v,INV-1-D1,INV-1,2026-04-05,USD,sent,10,0
          v,INV-2-D1,INV-2,2026-04-05,USD,sent,20,0
          v,INV-3-D1,INV-3,2026-04-05,USD,accepted,35,4.996
          v,INV-4-D1,INV-4,2026-04-05,USD,sent,40,0
          v,INV-5-D1,INV-5,2026-04-05,USD,sent,40,0
          v,INV-6-D1,INV-6,2026-04-05,USD,sent,60,0
          v,INV-7-D1,INV-7,2026-04-05,USD,withdrawn,70,0
          v,INV-8-D1,INV-8,2026-04-05,USD,sent,80,0
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          line_key,vendor,invoice_id,issued_on,line_type,currency,amount,reference,description
          1,v,NEXT,2026-05-05,credit,USD,-1,inv-1,Reference beats INV-2-D1
          2,v,NEXT,2026-05-05,credit,USD,-2,,Credit for INV-2.
          3,v,NEXT,2026-05-05,credit,USD,-30,,The amount agreed
          4,v,NEXT,2026-05-05,credit,USD,-40,,Two disputes have this amount
          5,v,NEXT,2026-05-05,credit,USD,-60,,For INV-10 which is not in dispute
          6,v,NEXT,2026-05-05,credit,USD,-60,SLA-9,A reference to something else
          7,v,NEXT,2026-05-05,credit,EUR,-60,INV-6,Another currency
          8,w,NEXT,2026-05-05,credit,USD,-60,INV-6,Another vendor
          9,v,PAST,2026-03-05,credit,USD,-60,,Before the invoice
          10,v,NEXT,2026-05-05,credit,USD,-70,INV-7-D1,Withdrawn
          11,v,NEXT,2026-05-05,credit,USD,-80,,Two credits have this amount
          12,v,NEXT,2026-05-05,credit,USD,-80,,Two credits have this amount
          13,v,NEXT,2026-05-05,usage,USD,60,INV-6,No credit
          14,v,INV-1,2026-04-05,credit,USD,-3,INV-1,On the disputed invoice all along
          15,v,LAST,2026-06-05,credit,USD,1,INV-2-D1,Taken back
      - {input: ref('stg_invoice_terms'), rows: []}
    expect:
      format: csv
      rows: |
        line_key,dispute_id,amount,tied_by
        1,INV-1-D1,1,reference
        2,INV-2-D1,2,description
        3,INV-3-D1,30,amount
        15,INV-2-D1,-1,reference

  - name: lines_are_converted_only_at_a_stated_rate
    model: int_invoice_lines
    given:
      - input: ref('int_standing_lines')
        format: csv
        rows: |
          line_key,vendor,period_start,period_end,currency,amount
          1,v,2026-03-01,2026-03-31,USD,10
          2,v,2026-03-01,2026-03-31,EUR,8
          3,v,2026-04-01,2026-04-30,EUR,9
          4,v,2026-03-15,2026-04-14,EUR,9
          5,v,2026-03-01,2026-03-31,GBP,7
          6,v,2026-03-01,2026-03-31,JPY,1000
          7,v,2026-03-01,2026-03-31,USD,99
      - input: ref('stg_vendors')
        format: csv
        rows: |
          vendor,currency
          v,USD
      - input: ref('stg_invoice_terms')
        rows:
          - {vendor: v, starts_on: 1900-01-01, ends_before: 2026-04-01, exchange_rates: "{EUR=0.8, JPY=125}"}
          - {vendor: v, starts_on: 2026-04-01, ends_before: 9999-12-31, exchange_rates: "{EUR=0.9}"}
      - {input: ref('int_daily_totals'), rows: []}
      - {input: ref('int_non_charges'), rows: [{line_key: 7}]}
    expect:
      format: csv
      rows: |
        line_key,currency,amount,cent
        1,USD,10,0.01
        2,USD,10,0.0125
        3,USD,10,0.01111111
        4,USD,10,0.01111111
        5,GBP,7,0.01
        6,USD,8,0.008

  - name: an_invoice_adds_one_currency_and_is_replaced_only_if_credited_and_reissued
    model: int_invoices
    given:
      - input: ref('int_invoice_lines')
        format: csv
        rows: |
          line_key,batch_id,vendor,invoice_id,issued_on,period_start,period_end,line_type,currency,contract_currency,amount,reference,bills_calls
          1,1,v,first,2026-04-01,2026-03-01,2026-03-31,usage,USD,USD,10,,true
          2,1,v,second,2026-04-09,2026-03-01,2026-03-31,usage,USD,USD,9,,true
          3,1,v,second,2026-04-09,2026-03-01,2026-03-31,rental,GBP,USD,4,,false
          4,1,v,note,2026-04-20,2026-03-01,2026-03-31,credit,USD,USD,-10,first,false
          5,1,v,note,2026-04-20,2026-03-01,2026-03-31,credit,USD,USD,-9,second,false
          6,1,v,pounds,2026-05-01,2026-04-01,2026-04-30,usage,GBP,USD,7,,true
      - input: ref('stg_batches')
        format: csv
        rows: |
          batch_id
          1
      - {input: ref('stg_rejected_rows'), rows: []}
      - {input: ref('stg_terms'), rows: []}
      - {input: ref('stg_feeds'), rows: []}
      - {input: ref('stg_invoice_terms'), rows: []}
      - input: ref('stg_vendors')
        rows: [{vendor: v, timezone: UTC}]
    expect:
      format: csv
      rows: |
        invoice_id,currency,invoiced_amount,is_comparable,is_replaced,unconverted_currencies
        first,USD,10,true,true,
        second,USD,9,true,false,GBP
        note,USD,-19,true,false,
        pounds,GBP,7,false,false,GBP

  - name: a_day_belongs_to_the_first_invoice_with_a_line_for_it
    model: int_invoice_days
    given:
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          vendor,vendor_date
          v,2026-01-31
          v,2026-02-10
          v,2026-03-01
      - input: ref('int_usage_periods')
        format: csv
        rows: |
          vendor,invoice_id,period_start,period_end,issue_order
          v,january,2026-01-01,2026-01-31,1
          v,march,2026-01-01,2026-01-31,2
          v,march,2026-03-01,2026-03-31,2
    expect:
      format: csv
      rows: |
        vendor_date,invoice_id
        2026-01-31,january
        2026-03-01,march

  - name: detail_is_incomplete_only_within_the_periods_that_an_invoice_rests_on
    model: int_invoice_shortfalls
    given:
      - input: ref('int_usage_periods')
        format: csv
        rows: |
          vendor,invoice_id,period_start,period_end,issue_order
          v,holed,2026-03-01,2026-03-31,1
          v,whole,2026-04-01,2026-04-30,2
          v,overlaps_holed,2026-03-20,2026-03-31,3
          v,silent,2026-05-01,2026-05-31,4
          v,empty,2026-06-01,2026-06-30,5
      - input: ref('stg_vendors')
        format: csv
        rows: |
          vendor,timezone
          v,UTC
      - input: ref('int_feed_gaps')
        format: csv
        rows: |
          feed,kind,vendor,gap_from,gap_until,reason
          cdrs,vendor_cdr,v,2026-03-02,2026-03-03,a hole
          other,vendor_cdr,w,2026-04-02,2026-04-03,a hole
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          vendor,vendor_date,stamp_date,vendor_records,unbilled_calls
          v,2026-03-25,2026-03-25,5,0
          v,2026-04-10,2026-04-10,5,1
          v,2026-05-10,2026-05-10,5,0
          v,2026-05-11,2026-05-11,0,1
    expect:
      format: csv
      rows: |
        invoice_id,shortfall
        holed,The feed cdrs has a gap: a hole
        overlaps_holed,The feed cdrs has a gap: a hole
        silent,We had calls on 2026-05-11 and the vendor has sent no CDRs for them
        empty,The vendor has sent no CDRs for this invoice

  - name: a_record_with_no_charge_is_worth_its_own_seconds_only_if_the_invoice_is_over
    model: int_invoice_detail
    given:
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id,is_comparable,usage_amount,usage_tolerance
          v,charged,true,10,0.01
          v,waiting,true,7,0.01
          v,invoiced_rightly,true,5,0.01
          v,invoiced_over,true,6,0.01
          v,negative,true,6,0.01
      - input: ref('int_invoice_days')
        rows: []
      - input: ref('int_daily_totals')
        format: csv
        rows: |
          vendor,stated_invoice_id,billed_amount,unbilled_amount
          v,charged,10,3
          v,waiting,4,3
          v,negative,-6,0
      - input: ref('int_daily_billing')
        format: csv
        rows: |
          vendor,stated_invoice_id,uncharged_records,repriced_amount,implied_amount
          v,invoiced_rightly,1,5,2
          v,invoiced_over,1,5,2
      - input: ref('int_invoice_shortfalls')
        rows: [{vendor: v, invoice_id: waiting, shortfall: hole}]
      - {input: ref('int_hourly_rows'), rows: []}
      - {input: ref('int_usage_periods'), rows: []}
      - {input: ref('int_daily_discounts'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,cdr_amount,records_amount,implied_amount
        charged,10,10,0
        waiting,4,4,0
        invoiced_rightly,,5,0
        invoiced_over,,7,2
        negative,-6,0,0

  - name: usage_is_over_only_beyond_rounding_and_what_earlier_invoices_left
    model: int_invoice_usage
    given:
      - input: ref('int_invoice_detail')
        format: csv
        rows: |
          vendor,invoice_id,records_amount,unbilled_amount,discount_amount,discount_in_records,issue_order,period_start,period_end,usage_amount,usage_lines,usage_tolerance,is_replaced,has_no_records,over_commitment,bills_shortfall,count_tolerance_percent
          rounded,1,10.0001,0,0,0,1,2026-03-01,2026-03-31,10.01,1,0.01,false,false,,false,1
          a_cent_over,1,10,0,0,0,1,2026-03-01,2026-03-31,10.01,1,0.01,false,false,,false,1
          shared,1,10,0,0,0,1,2026-03-01,2026-03-31,7,1,0.01,false,false,,false,1
          shared,2,0,0,0,0,2,2026-03-01,2026-03-31,5,1,0.01,false,false,,false,1
          late,1,10,0,0,0,1,2026-03-01,2026-03-31,8,1,0.01,false,false,,false,1
          late,2,10,0,0,0,2,2026-04-01,2026-04-30,12,1,0.01,false,false,,false,1
          part_late,1,10,0,0,0,1,2026-03-01,2026-03-31,5,1,0.01,false,false,,false,1
          part_late,2,10,0,0,0,2,2026-04-01,2026-04-30,12,1,0.01,false,false,,false,1
          records_cut,1,10,5,0,0,1,2026-03-01,2026-03-31,17,1,0.01,false,false,,false,1
          topped_up,1,10,0,0,0,1,2026-03-01,2026-03-31,26,1,0.01,false,false,1,false,1
          discounted,1,10,0,3,1,1,2026-03-01,2026-03-31,7,1,0.01,false,false,,false,1
      - input: ref('int_usage_periods')
        format: csv
        rows: |
          vendor,invoice_id,period_start,period_end,issue_order
          shared,1,2026-03-01,2026-03-31,1
          shared,2,2026-03-01,2026-03-31,2
    expect:
      format: csv
      rows: |
        vendor,invoice_id,moved_amount,excess_amount,uninvoiced_amount,rounding_amount,overlaps_invoice_id
        rounded,1,0,0,0,0.0099,
        a_cent_over,1,0,0.01,0,0,
        shared,1,-3,0,0,0,
        shared,2,3,2,0,0,1
        late,1,-2,0,0,0,
        late,2,2,0,0,0,
        part_late,1,-2,0,3,0,
        part_late,2,2,0,0,0,
        records_cut,1,0,2,0,0,
        topped_up,1,0,1,0,0,
        discounted,1,0,0,1,0,

  - name: a_line_takes_the_narrowest_pattern_and_else_the_dearest
    model: int_line_prices
    given:
      - input: ref('stg_invoice_lines')
        format: csv
        rows: |
          line_key,description,vendor,period_start,period_end,line_type,is_restated
          1,SMS US,v,2026-03-01,2026-03-31,surcharge,false
          2,SMS Canada,v,2026-03-01,2026-03-31,surcharge,false
          3,SMS toll-free,v,2026-03-01,2026-03-31,surcharge,false
          4,Rack space,v,2026-03-01,2026-03-31,surcharge,false
      - input: ref('stg_invoice_terms')
        rows:
          - vendor: v
            starts_on: 1900-01-01
            ends_before: 9999-12-31
            prices: >-
              [{patterns: ["sms%"], price: 0.01}, {patterns: ["sms canada%"], price: 0.005},
              {patterns: ["%toll-free%"], price: 0.02}]
    expect:
      format: csv
      rows: |
        line_key,price,has_rival_price
        1,0.01,false
        2,0.005,false
        3,0.02,true

  - name: subtotals_and_set_offs_are_not_charges
    model: int_non_charges
    given:
      - input: ref('int_standing_lines')
        format: csv
        rows: |
          line_key,vendor,invoice_id,line_type,meanings,amount
          1,v,1,rental,[],60
          2,v,1,rental,[],40
          3,v,1,rental,[total],100
          4,v,1,credit,[set_off],-40
          5,v,1,credit,"[discount, set_off]",-5
    expect:
      format: csv
      rows: |
        line_key,kind
        3,subtotal
        4,set_off

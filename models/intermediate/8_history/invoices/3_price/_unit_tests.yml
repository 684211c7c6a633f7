unit_tests:
  - name: a_count_costs_the_contracts_price_and_may_be_a_little_higher
    model: int_count_costs
    given:
      - input: ref('int_things_to_count')
        format: csv
        rows: |
          count_key,per,source,price,tiers,fee_on,allowed_percent,basis,months,tolerance_percent
          1,sms,usage_log,0.01,[],,,price_list,1,1
          2,sms,usage_log,0.01,"[{above: 600, price: 0.005}]",all,,price_list,1,1
          3,number,inventory,0.75,[],,,price_list,1,1
          4,unanswered_attempt,call_log,0.1,[],excess,60,price_list,1,1
          5,attempt,call_log,0.1,[],,80,price_list,1,1
      - input: ref('int_counts')
        format: csv
        rows: |
          count_key,quantity,population,surcharged
          1,1000,,
          2,1000,,
          3,2,,
          4,700,1000,700
          5,1000,1000,700
      - {input: ref('int_charge_classes'), rows: []}
    expect:
      format: csv
      rows: |
        count_key,counted_quantity,tolerated_quantity,counted_amount
        1,1000,1010,10
        2,1000,1010,5
        3,2,2,1.5
        4,100,110,10
        5,0,0,0

  - name: a_quantity_is_read_in_the_contracts_unit
    model: int_line_quantities
    given:
      - input: ref('int_line_charges')
        format: csv
        rows: |
          charge_key,description,quantity,unit_price,amount,price,basis,vendor,invoice_id,cent
          1,plain,1000,0.01,10,0.01,price_list,v,1,0.01
          1,lump sum,1,10,10,0.01,price_list,v,1,0.01
          1,two thousand,2,10,20,0.01,price_list,v,1,0.01
          2,orders (3),1,37.5,37.5,12.5,price_list,v,1,0.01
      - input: ref('int_count_costs')
        format: csv
        rows: |
          charge_key,counted_quantity,counted_amount
          1,1000,10
      - {input: ref('int_charge_classes'), rows: []}
    expect:
      format: csv
      rows: |
        description,units
        plain,1000
        lump sum,
        two thousand,2000
        orders (3),3

  - name: a_stated_quantity_is_priced_flat_by_tiers_or_by_our_calls
    model: int_line_allowances
    given:
      - input: ref('int_line_quantities')
        format: csv
        rows: |
          charge_key,units,amount,price,contract_price,tiers,fee_on,has_many_prices,price_of_one_more,counted_quantity,counted_amount,months,cent
          1,1000,12,0.01,0.01,[],,false,,,,1,0.01
          2,1000,10,0.01,0.01,"[{above: 600, price: 0.005}]",excess,false,,,,1,0.01
          3,1200,30,,,[],,true,0.02,1000,10,1,0.01
    expect:
      format: csv
      rows: |
        charge_key,priced_amount
        1,10
        2,8
        3,14

  - name: a_tax_is_due_on_the_lines_in_its_base
    model: int_tax_bases
    given:
      - input: ref('int_invoice_lines')
        format: sql
        rows: |
          select
              *, row_number() over () as line_key, 'USD' as currency, 0.01 as cent, line_type = 'usage' as bills_calls,
              [place] as meanings, false as is_type_guessed, '' as description, '' as file, 1 as line
          from (values
              ('v', 'wrong_base', 'usage', 100, null, ''),
              ('v', 'wrong_base', 'rental', 50, null, ''),
              ('v', 'wrong_base', 'tax', 30, '', ''),
              ('v', 'rounded', 'usage', 100.01, null, ''),
              ('v', 'rounded', 'tax', 20.01, '', ''),
              ('unstated', '1', 'tax', 5, '', ''),
              ('levied', 'levy', 'usage', 60, null, 'interstate'),
              ('levied', 'levy', 'usage', 40, null, 'intrastate'),
              ('levied', 'levy', 'tax', 30, 'usf', ''),
              ('levied', 'levy', 'tax', 5, 'state', '')
          ) as lines (vendor, invoice_id, line_type, amount, tax_name, place)
      - input: ref('int_invoices')
        format: csv
        rows: |
          vendor,invoice_id,currency,period_start,period_end,may_lack_lines,is_replaced,sets_of_terms
          v,wrong_base,USD,2026-03-01,2026-03-31,false,false,1
          v,rounded,USD,2026-03-01,2026-03-31,false,false,1
          levied,levy,USD,2026-03-01,2026-03-31,false,false,1
          unstated,1,USD,2026-03-01,2026-03-31,false,false,1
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
      - {input: ref('int_hourly_traffic'), rows: []}
    expect:
      format: csv
      rows: |
        invoice_id,base_amount,tax_on_base
        wrong_base,100,20
        rounded,100.01,20.002
        levy,60,18
        levy,100,5

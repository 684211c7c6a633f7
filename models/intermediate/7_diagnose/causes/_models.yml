models:
  - name: int_fees_used
    description: One row per record whose charge seems to include a fee beyond the contract.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_country_rates
    description: One row per rate of a country with few rates, on a day when a call to it is priced too high.

  - name: int_mispriced_calls
    description: One row per CDR priced too high, with the numbers that it could be rated on.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_rates_to_try
    description: One row per CDR priced too high and version of a rate that fits its number, its other number or its country.
    data_tests:
      - grain: {arguments: {columns: [record_key, fits, rate_key]}}

  - name: int_ways_by_other_rows
    description: One row per CDR priced too high and other deck row that the vendor may have used, with the cause that it would be.

  - name: int_ways_by_other_terms
    description: The same for each other jurisdiction, step, increment or term.

  - name: int_pricing_ways
    description: One row per record priced too high and other way of pricing it, with the charge that would give.
    data_tests:
      - grain: {arguments: {columns: [record_key, precedence, rate_explanation]}}

  - name: int_rate_facts
    description: One row per CDR priced too high, with what the decks leave unclear about its rates.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_pricing_causes
    description: One row per record priced too high and cause, such as another deck row, a fee or rounding.
    data_tests:
      - grain: {arguments: {columns: [record_key, error_type, error_subtype]}}

  - name: int_seconds_causes
    description: One row per record that bills seconds or a call that are not due, with the cause.
    data_tests:
      - grain: {arguments: {columns: [record_key]}}

  - name: int_call_causes
    description: One row per overcharged record being diagnosed and cause, before any doubt.
    data_tests:
      - grain: {arguments: {columns: [claim_key]}}

models:
  - name: int_fees_used
    description: One row per record whose charge seems to include a fee beyond the contract.
    data_tests:
      - unique_key: {arguments: {column: record_key}}

  - name: int_country_rates
    description: One row per rate of a country with few rates, on a day when a call to it is priced too high.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, rate_key]}}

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

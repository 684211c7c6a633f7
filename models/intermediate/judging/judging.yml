models:
  - name: int_overcharge_steps
    description: >
      One row per record billed above its expected amount, with the excess split into what is owed to unstated terms,
      to seconds and to pricing.
    data_tests:
      - grain: {arguments: {columns: [record_key]}}

  - name: int_increments_used
    description: One row per record whose excess seconds another billing increment explains.
    data_tests:
      - grain: {arguments: {columns: [record_key]}}

  - name: int_overcharges
    description: One row per overcharged record, with all that can be known of it from its own day.
    data_tests:
      - grain: {arguments: {columns: [record_key]}, config: {where: "is_rebuilt"}}

  - name: int_pricing_causes
    description: One row per record priced too high, with the rate, deck row or rounding that reproduces its charge.
    data_tests:
      - grain: {arguments: {columns: [record_key]}}

  - name: int_missing_calls
    description: One row per overcharged record that a call missing from our logs could explain.
    data_tests:
      - grain: {arguments: {columns: [record_key]}}

  - name: int_call_errors
    description: One row per overcharged record and cause.
    data_tests:
      - grain: {arguments: {columns: [record_key, error_type, error_subtype]}}

  - name: int_errors
    description: One row per error on a call or an invoice, with an id that outlasts rebuilds.
    data_tests:
      - grain: {arguments: {columns: [error_id]}}

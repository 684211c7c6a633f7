models:
  - name: int_cycle_cost_rows
    description: One row per vendor, day and discount or shortfall, in the shape of the cost marts.
    data_tests:
      - grain: {arguments: {columns: [vendor, call_date, billing_cycle, direction, destination]}}

  - name: int_error_totals
    description: One row per row of int_daily_errors or int_line_errors.

  - name: int_sample_calls
    description: One row per sampled call of ours and tariff on which it is to be priced.
    data_tests:
      - grain: {arguments: {columns: [call_number, tariff]}}

  - name: int_rate_change_costs
    description: >
      One row per recent rate change that bears on our sampled calls, with its cost. A row with no change_key has the
      other calls of that date.
    data_tests:
      - grain: {arguments: {columns: [vendor, effective_from, change_key]}}

  - name: int_deck_notices
    description: One row per thing that fct_attention says about a vendor's decks.

  - name: int_sample_prices
    description: >
      One row per sampled call of a vendor's last 31 days of traffic and per vendor, with what that vendor would
      charge for it. The amount is null where its deck has no rate.
    data_tests:
      - grain: {arguments: {columns: [call_number, deck_vendor]}}

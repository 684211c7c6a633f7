models:
  - name: int_destination_prefixes
    description: One row per first four or first seven digits of a number, with its destination. Seven outrank four.
    data_tests:
      - grain: {arguments: {columns: [digits]}}

  - name: int_account_days
    description: >
      One row per vendor, UTC day, cycle, direction, destination and account, with its calls, seconds and money.
    data_tests:
      # Tested on the days that this build wrote. A day's rows never change afterwards.
      - grain:
          arguments: {columns: [vendor, day, billing_cycle, direction, destination, account]}
          config: {where: "is_rebuilt and hash(account) % 16 = 0"}

  - name: int_destination_days
    description: >
      One row per vendor, UTC day, cycle, direction and destination. It is int_account_days without accounts, and with
      the calls that were drawn for pricing on other vendors' decks.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, billing_cycle, direction, destination]}}

  - name: int_sample_prices
    description: >
      One row per sampled call of a vendor's last 31 days of traffic and per vendor, with what that vendor would
      charge for it. The amount is null where its deck has no rate.
    data_tests:
      - grain: {arguments: {columns: [call_number, deck_vendor]}}

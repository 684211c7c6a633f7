models:
  - name: int_cycles
    description: One row per vendor and billing cycle that has calls, or an invoice for calls.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle]}}

  - name: int_cycle_bundles
    description: One row per cycle and bundle, with its seconds, and the problem if it cannot be applied as stated.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle, bundle_name]}}

  - name: int_bundle_discounts
    description: One row per vendor and day on which bundles made calls free, with the seconds and the amount.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, vendor_date]}}

  - name: int_cycle_tiers
    description: One row per cycle and direction whose calls have volume tiers, with the amount that they save.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle, direction]}}

  - name: int_daily_discounts
    description: One row per vendor, day, direction and kind of discount, which is a bundle or a tier.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, vendor_date, direction, kind]}}

  - name: int_cycle_costs
    description: >
      One row per vendor and cycle, with what its calls should cost: the list price, less bundles and volume tiers, plus
      any shortfall on a commitment.
    data_tests:
      - grain: {arguments: {columns: [vendor, billing_cycle]}}

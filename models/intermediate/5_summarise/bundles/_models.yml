models:
  - name: int_bundled_calls
    description: >
      One row per outbound call that a bundle is for, with the seconds that it uses and the amount that the bundle
      would save. Whether the bundle had minutes left depends on the whole cycle: see int_bundle_discounts.

  - name: int_bundle_days
    description: One row per vendor, UTC day, vendor's day and bundle, with the sums of int_bundled_calls.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, vendor_date, bundle_name]}}

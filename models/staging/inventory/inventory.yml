models:
  - name: stg_inventory
    description: >
      One row per distinct statement in an inventory feed, with the latest file that makes it.
      recency orders the files.
    data_tests:
      - grain: {arguments: {columns: [feed, written, vendor, account, held_from, held_until, monthly_rent]}}

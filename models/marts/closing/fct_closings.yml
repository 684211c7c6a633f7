models:
  - name: fct_closings
    description: >
      One row each time a vendor's cycle was closed, with its reopening if there was one.
    data_tests:
      - grain: {arguments: {columns: [closing_id]}}
    columns:
      - name: closing_id
        data_type: integer
        description: Rises in the order of closing.
      - name: vendor
        data_type: varchar
        description: The vendor.
      - name: billing_cycle
        data_type: date
        description: The first day of its cycle.
      - name: closed_by
        data_type: varchar
        description: Who closed it.
      - name: closed_at
        data_type: timestamp
        description: When, in UTC.
      - name: reason
        data_type: varchar
        description: Why, in their words.
      - name: reopened_by
        data_type: varchar
        description: Who reopened it.
      - name: reopened_at
        data_type: timestamp
        description: When, in UTC. Null while this closing stands.
      - name: reopen_reason
        data_type: varchar
        description: Why.

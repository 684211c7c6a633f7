models:
  - name: fct_closings
    description: >
      One row each time a vendor's cycle was closed, with its reopening if there was one.
    data_tests:
      - grain: {arguments: {columns: [closing_id]}}
    columns:
      - name: closing_id
        data_type: integer
        description: Identifies the closing. A later closing has a higher number.
      - name: vendor
        data_type: varchar
        description: The vendor.
      - name: billing_cycle
        data_type: date
        description: The first day of the vendor's cycle.
      - name: closed_by
        data_type: varchar
        description: Who closed the cycle.
      - name: closed_at
        data_type: timestamp
        description: When the cycle was closed, in UTC.
      - name: reason
        data_type: varchar
        description: The reason that the person gave for closing the cycle.
      - name: reopened_by
        data_type: varchar
        description: Who reopened the cycle.
      - name: reopened_at
        data_type: timestamp
        description: When the cycle was reopened, in UTC. Null if this closing is still in force.
      - name: reopen_reason
        data_type: varchar
        description: The reason that the person gave for reopening the cycle.

models:
  - name: fct_dispute_events
    description: >
      One row per state recorded for a dispute, with who, when and why.
    data_tests:
      - grain: {arguments: {columns: [event_id]}}
    columns:
      - name: event_id
        data_type: integer
        description: Rises in the order of recording.
      - name: vendor
        data_type: varchar
        description: Who the dispute is with.
      - name: dispute_id
        data_type: varchar
        description: The dispute.
      - name: state
        data_type: varchar
        description: sent, accepted, rejected, credited or withdrawn.
      - name: happened_on
        data_type: date
        description: The day it happened.
      - name: amount
        data_type: decimal(38, 8)
        description: All that was claimed, agreed or credited by then.
      - name: recorded_by
        data_type: varchar
        description: Who recorded it.
      - name: recorded_at
        data_type: timestamp
        description: When, in UTC.
      - name: reason
        data_type: varchar
        description: Why, in their words.

models:
  - name: fct_dispute_events
    description: >
      One row per state recorded for a dispute, with who, when and why.
    data_tests:
      - grain: {arguments: {columns: [event_id]}}
    columns:
      - name: event_id
        data_type: integer
        description: Identifies the event. An event that was recorded later has a higher number.
      - name: vendor
        data_type: varchar
        description: The vendor that the dispute is with.
      - name: dispute_id
        data_type: varchar
        description: The dispute.
      - name: state
        data_type: varchar
        description: >-
          sent, answered, accepted, rejected (the vendor denied the whole pack), escalated, credited or withdrawn.
      - name: happened_on
        data_type: date
        description: The day on which the event happened.
      - name: amount
        data_type: decimal(38, 8)
        description: >-
          The total claimed, agreed or credited up to this event. With an escalation_id, the total of that escalation
          only.
      - name: recorded_by
        data_type: varchar
        description: Who recorded the event.
      - name: recorded_at
        data_type: timestamp
        description: When the event was recorded, in UTC.
      - name: reason
        data_type: varchar
        description: The reason given by the person who recorded the event.
      - name: escalation_id
        data_type: varchar
        description: The escalation that was sent, or that is answered.
      - name: kept_as
        data_type: varchar
        description: Our copy of the returned file or of the escalation, relative to the workspace.
      - name: sha256
        data_type: varchar
        description: The hash of the file in kept_as. For an escalation, the hash of the pack's manifest.

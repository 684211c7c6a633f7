models:
  - name: int_stem_places
    description: >
      One row per first four digits of a number, with its destination and its zone (home, premium or a country).
    data_tests:
      - grain: {arguments: {columns: [stem]}}

  - name: int_watched_calls
    description: >
      One row per call that a fraud signal could rest on. These are a busy subject's calls, long calls, and calls to or from abroad.
    data_tests:
      - grain: {arguments: {columns: [call_key]}, config: {where: "is_rebuilt"}}

  - name: int_watched_hours
    description: >
      One row per vendor, day, kind of traffic watched, subject, scope (a zone or a called number) and hour.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, watch, subject, scope, utc_hour]}, config: {where: "is_rebuilt"}}

  - name: int_route_days
    description: >
      One row per vendor, day and destination, with how its outbound calls were answered.
    data_tests:
      - grain: {arguments: {columns: [vendor, day, destination, is_home]}, config: {where: "is_rebuilt"}}

  - name: int_fraud_thresholds
    description: >
      One row per signal, with its window and its settings.
    data_tests:
      - grain: {arguments: {columns: [signal]}}

  - name: int_fraud_hours
    description: >
      One row per signal, subject, scope and hour, over all vendors, for subjects that come near a threshold.
    data_tests:
      - grain: {arguments: {columns: [signal, subject, scope, utc_hour]}}

  - name: int_fraud_levels
    description: >
      One row per such hour, with the level over the window that ends in it, and whether the calls fit the pattern.
    data_tests:
      - grain: {arguments: {columns: [signal, subject, scope, utc_hour]}}

  - name: int_fraud_alerts
    description: >
      One row per hour that fits a pattern and stands far above the subject's baseline.
    data_tests:
      - grain: {arguments: {columns: [signal, subject, scope, utc_hour]}}

  - name: int_fraud_incidents
    description: >
      One row per signal, subject and run of alerts.
    data_tests:
      - grain: {arguments: {columns: [signal_id]}}

  - name: int_fraud_calls
    description: >
      One row per incident and call that belongs to it.
    data_tests:
      - grain: {arguments: {columns: [signal_id, call_key]}}

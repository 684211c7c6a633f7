models:
  - name: stg_fraud_thresholds
    description: >
      One row per signal, with its window and its settings.
    data_tests:
      - grain: {arguments: {columns: [signal]}}

  - name: stg_billing_calendars
    description: One row per vendor, with the currency, time zone and cycle in which it bills.
    data_tests:
      - grain: {arguments: {columns: [vendor]}}

  - name: stg_rules
    description: >
      One row per rewriting or tagging rule, numbered in the order that they run. The probe is the condition by which
      records look the rule up.
    data_tests:
      - grain: {arguments: {columns: [rule_number]}}

  - name: stg_vendors
    description: One row per vendor in the settings.
    data_tests:
      - grain: {arguments: {columns: [vendor]}}

  - name: stg_terms
    description: One row per vendor and period of unchanged terms. A term that nobody stated is null.
    data_tests:
      - grain: {arguments: {columns: [vendor, starts_on]}}

  - name: stg_invoice_terms
    description: One row per vendor and period of unchanged invoice terms. A term that nobody stated is null.
    data_tests:
      - grain: {arguments: {columns: [vendor, starts_on]}}

  - name: stg_deck_feeds
    description: One row per feed of decks or code lists, with how its rates combine with those of other feeds.
    data_tests:
      - grain: {arguments: {columns: [feed]}}

  - name: stg_bundles
    description: One row per bundle and period of unchanged invoice terms. A bundle is named by the calls that it is for.
    data_tests:
      - grain: {arguments: {columns: [vendor, starts_on, bundle_name]}}

  - name: stg_bundle_targets
    description: One row per prefix or destination of a row of stg_bundles.
    data_tests:
      - grain: {arguments: {columns: [vendor, starts_on, prefix, destination]}}

  - name: stg_feeds
    description: One row per feed in the settings.
    data_tests:
      - grain: {arguments: {columns: [feed]}}

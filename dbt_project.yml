name: reconciler
profile: reconciler
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/data]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  skip_nodes_if_on_run_start_fails: true

on-run-start: "{{ load_workspace() }}"
on-run-end: "{{ publish_marts(results) }}"

models:
  reconciler:
    staging:
      +schema: staging
      +materialized: working_table
    intermediate:
      +schema: intermediate
      +materialized: working_table
    marts:
      +materialized: table
      +contract: {enforced: true}

seeds:
  reconciler:
    +schema: reference

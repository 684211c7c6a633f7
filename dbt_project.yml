name: reconciler
profile: reconciler
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/data]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

# The plugin in profiles.yml loads new files when dbt connects. This publishes the marts.
on-run-end: "{{ finish_build(results) }}"

# Limits that several models of clocks and matching share. Those of one model are set at its top.
vars:
  same_length_ms: 2000 # two timers of one call differ by no more
  most_surplus_ms: 62000 # that, and an increment of up to a minute
  clock_peak_ms: 180000 # gaps this near a clock's offset belong to it
  widest_gap_ms: 54000000 # 15 hours, since no time zone is more than 14 from UTC
  call_id_ms: 3600000 # ids are reused on other days, so one names a call only within an hour
  match_margin_hours: 3 # of the days beside it, with which a day is matched

  # Evidence: docs/reference/doubts.md explains each of these.
  busy_day_cdrs: 10000 # a vendor's day with so many CDRs is judged alone
  busy_day_overcharges: 1000 # and so is a day with so many overcharges
  exception_share: 0.04 # the share of calls that may differ as scattered exceptions
  pattern_least_share: 0.1 # a group is no pattern where fewer of its calls differ
  pattern_odds: 20 # chance should make a false pattern in no more than one of so many comparisons
  pattern_narrower_weight: 0.9 # how a group's strength counts against that of all calls
  pattern_named_share: 0.5 # a pattern is named if so many of its calls differ
  pattern_own_share: 0.5 # and if no better pattern describes so many of them
  pattern_lengths_s: [10, 30, 60, 300, 600, 1800] # calls are grouped as up to, and over, each of these
  lower_price_ratio: 0.99 # a charge under so much of the contract's differs from it
  control_share: 0.75 # so many of the similar calls must agree
  control_least_calls: 20 # and so many of the vendor's calls in all
  control_most_explained: 0.25 # nothing has a control once so many differences lie in patterns or have another match
  control_most_ratio: 10 # a charge of more times the contract's has no control
  timer_noise_ms: 2000 # seconds that pass the tolerance by no more have no control
  cause_share: 0.75 # a cause is the true one if it explains so many of the differences
  own_question_share: 0.3 # a pattern has a question of its own if it has so many of the differing calls
  example_calls: 3 # a question gives so many calls to check
  asked_first_share: 0.25 # a doubt about matching comes before other questions if it has so many of the claims

# A model's folder says which days it sees: docs/architecture.md.
models:
  reconciler:
    +schema: internal
    +materialized: working_table
    marts:
      +schema: main
      +materialized: table
      +contract: {enforced: true}

seeds:
  reconciler:
    +schema: internal

# These guard edits. `reconciler run` leaves them to `dbt build`, and keeps the tests that data can fail.
data_tests:
  reconciler:
    staging: {+tags: development}
    intermediate: {+tags: development}
    marts: {+tags: development}
    numbers: {+tags: development}
    reference: {+tags: development}

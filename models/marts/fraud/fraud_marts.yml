models:
  - name: fct_fraud_signals
    description: >-
      One row per incident that looks like fraud. A signal is a reason to investigate, and does not prove fraud.
    data_tests:
      - grain: {arguments: {columns: [signal_id]}}
    columns:
      - name: signal_id
        data_type: varchar
        description: Identifies the signal. It stays the same as the incident goes on, unless its start or subject changes.
      - name: signal
        data_type: varchar
        description: irsf, wangiri, traffic_pumping, robocall or concurrency.
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [irsf, wangiri, traffic_pumping, robocall, concurrency]}}
      - name: subject
        data_type: varchar
        description: The account or number to look into. A range of numbers ends in xxxx.
      - name: subject_type
        data_type: varchar
        description: account, calling_number, calling_range, called_number, or trunk for CDRs that our logs lack.
      - name: window_start
        data_type: timestamp
        description: When the first call was dialled.
      - name: window_end
        data_type: timestamp
        description: When the last call ended.
      - name: measure
        data_type: varchar
        description: The unit of observed, threshold and baseline.
      - name: observed
        data_type: decimal(18, 1)
        description: The highest value during the incident, in the unit that measure names.
      - name: threshold
        data_type: bigint
        description: The value in the settings that observed had to reach to raise a signal.
      - name: baseline
        data_type: decimal(18, 1)
        description: The subject's usual daily peak. 0 if the subject does not normally make such calls.
      - name: baseline_days
        data_type: integer
        description: The days of call log that the baseline was taken from.
      - name: calls
        data_type: bigint
        description: The calls in the incident, answered or not.
      - name: answered_calls
        data_type: bigint
        description: The calls in the incident that were answered.
      - name: brief_calls
        data_type: bigint
        description: The calls in the incident that were unanswered, or ended within 30 seconds (5 seconds for wangiri).
      - name: talk_minutes
        data_type: decimal(18, 1)
        description: The talk time of the calls in the incident.
      - name: called_numbers
        data_type: bigint
        description: The different numbers called.
      - name: calling_numbers
        data_type: bigint
        description: The different caller IDs shown.
      - name: peak_lines
        data_type: bigint
        description: The highest number of calls in progress at the same time.
      - name: top_number
        data_type: varchar
        description: The outside number with the most talk time, or else the most calls.
      - name: callbacks
        data_type: bigint
        description: For wangiri, answered calls to the range until 48 hours after the incident.
      - name: exposed_amount
        data_type: decimal(38, 8)
        description: What the calls cost, as billed or else by the deck. For wangiri, the calls back. Null where none has a price.
      - name: currency
        data_type: varchar
        description: >-
          The currency of exposed_amount. If the calls are in several currencies, the currency with the most priced
          calls.
      - name: other_currencies
        data_type: varchar
        description: The cost in any other currency, such as 3.20 EUR. It is not part of exposed_amount.
      - name: unpriced_calls
        data_type: bigint
        description: Answered calls with neither a charge nor a rate, whose cost is missing.
      - name: explanation
        data_type: varchar
        description: The signal in a sentence or two.
      - name: number_to_block
        data_type: varchar
        description: >
          For irsf and traffic_pumping, the called number with the most talk time. For wangiri, the foreign number or
          its range. For the other signals, our calling number, or null if there were several.
      - name: vendors
        data_type: varchar
        description: The vendors that carried the calls, separated by commas.
      - name: advice
        data_type: varchar
        description: What to block, and which vendors to tell.

  - name: fct_false_answer_routes
    description: >-
      One row per vendor, destination and period with signs of false answer supervision, which bills a call as answered
      before anyone answers.
    data_tests:
      - grain: {arguments: {columns: [vendor, destination, first_date]}}
    columns:
      - name: vendor
        data_type: varchar
        description: The vendor that carried the calls.
      - name: destination
        data_type: varchar
        description: The destination of the calls, by the first four digits of the number.
      - name: first_date
        data_type: date
        description: The first suspect UTC day.
      - name: last_date
        data_type: date
        description: The last suspect UTC day.
      - name: suspect_days
        data_type: integer
        description: The days that the figures cover.
      - name: compared_with
        data_type: varchar
        description: >-
          Where the usual figures come from: other_vendors (to the same destination) or own_past (this route's earlier
          days). The usual figures are those for the first suspect day.
      - name: calls
        data_type: bigint
        description: The calls on the suspect days, answered or not.
      - name: answered_calls
        data_type: bigint
        description: The calls on the suspect days that our log shows as answered.
      - name: answer_ratio
        data_type: decimal(4, 3)
        description: answered_calls divided by calls.
      - name: usual_answer_ratio
        data_type: decimal(4, 3)
        description: The answer_ratio of the calls that compared_with names.
      - name: instant_share
        data_type: decimal(4, 3)
        description: The share of answers that came within 2 seconds. Null where nothing shows ringing time.
      - name: usual_instant_share
        data_type: decimal(4, 3)
        description: The instant_share of the calls that compared_with names.
      - name: short_share
        data_type: decimal(4, 3)
        description: The share of answered calls that lasted 20 seconds or less.
      - name: usual_short_share
        data_type: decimal(4, 3)
        description: The short_share of the calls that compared_with names.
      - name: exposed_amount
        data_type: decimal(38, 8)
        description: >-
          The cost of the calls that were answered almost at once or were short, including genuine calls. This amount is
          never claimed.
      - name: currency
        data_type: varchar
        description: The vendor's currency.
      - name: explanation
        data_type: varchar
        description: The suspicion in a few sentences.

models:
  - name: fct_rates
    description: >
      One row for each rate and the period in which it is in force, as the decks list it. The periods of one rate never
      overlap. A row that prices a destination by name appears once for each code of that name.
    data_tests:
      - unique_key: {arguments: {column: rate_key}}
    columns:
      - {name: rate_key, data_type: bigint, description: Identifies the row.}
      - {name: vendor, data_type: varchar, description: The vendor's name in the settings.}
      - {name: direction, data_type: varchar, description: "outbound, inbound or short_code."}
      - {name: prefix, data_type: varchar, description: The first digits of the called numbers.}
      - {name: destination, data_type: varchar, description: The deck's name for the destination or charge band.}
      - {name: origin, data_type: varchar, description: The deck's name for the callers that the rate is for.}
      - name: origin_prefix
        data_type: varchar
        description: >-
          The first digits of the callers that the rate is for, or `invalid` for callers with no valid number. Null if
          the rate is for all other callers.
      - {name: time_band, data_type: varchar, description: "The time band, in lower case with no spaces. Null for all hours."}
      - {name: from_second, data_type: integer, description: The rate applies from this second of a call.}
      - name: added_by
        data_type: varchar
        description: >-
          The name of the deck's feed, if this charge is added to the base rate. Null for a base rate.
      - {name: only_when, data_type: varchar, description: "The calls that the deck is for, from its feed's `when`."}
      - {name: priority, data_type: integer, description: A rate with a higher priority wins over any with a lower one.}
      - {name: effective_from, data_type: timestamp, description: "When the rate begins, in UTC. Null if the deck has no dates."}
      - {name: effective_to, data_type: timestamp, description: "When the rate ends, in UTC. Null if no end is known."}
      - {name: notified_on, data_type: date, description: "The day on which the vendor first gave notice of the rate."}
      - {name: currency, data_type: varchar, description: The currency of the prices.}
      - {name: rate, data_type: "decimal(18, 10)", description: "The price of a minute. All prices here include `percent`."}
      - name: interstate_rate
        data_type: decimal(18, 10)
        description: >-
          The price of a minute for a US call between states.
      - name: intrastate_rate
        data_type: decimal(18, 10)
        description: >-
          The price of a minute for a US call within a state.
      - name: indeterminate_rate
        data_type: decimal(18, 10)
        description: >-
          The price of a minute for a US call where a state is unknown.
      - {name: first_rate, data_type: "decimal(18, 10)", description: "The rate of the first increment, if it has its own."}
      - {name: connect_fee, data_type: "decimal(18, 10)", description: "The fee for a call, if the deck gives one."}
      - name: minimum_charge
        data_type: decimal(18, 10)
        description: >-
          The lowest charge for a call, if the deck gives one.
      - name: maximum_charge
        data_type: decimal(18, 10)
        description: >-
          The highest charge for a call, if the deck gives one.
      - {name: increments, data_type: varchar, description: "The increments, if the deck gives them."}
      - name: percent
        data_type: decimal(8, 4)
        description: >-
          The percentage that the feed adds to the deck's prices. Negative for a discount.
      - {name: deck_file, data_type: varchar, description: The first deck that lists this rate from this date.}
      - name: deck_sheet
        data_type: varchar
        description: >-
          The sheet of deck_file, if the workbook has several sheets.
      - {name: deck_line, data_type: integer, description: "The line or row number in deck_file."}
      - {name: code_file, data_type: varchar, description: "The code list that gives the prefix, if the deck gives only a name."}
      - {name: code_sheet, data_type: varchar, description: "The sheet of code_file."}
      - {name: code_line, data_type: integer, description: "The line or row number in code_file."}

  - name: fct_rate_changes
    description: >
      One row for each change to a rate of fct_rates. It is worked out from the prices, whatever the deck's status column
      says. The rates of a vendor's first deck are not listed as new.
    data_tests:
      - unique_key: {arguments: {column: change_key}}
    columns:
      - {name: change_key, data_type: bigint, description: Identifies the row.}
      - {name: vendor, data_type: varchar, description: The vendor's name in the settings.}
      - {name: direction, data_type: varchar, description: "outbound, inbound or short_code."}
      - {name: prefix, data_type: varchar, description: "The first digits of the called numbers."}
      - {name: destination, data_type: varchar, description: "The deck's name for the destination or charge band."}
      - name: origin_prefix
        data_type: varchar
        description: >-
          The first digits of the callers that the rate is for, or `invalid` for callers with no valid number. Null if
          the rate is for all other callers.
      - name: time_band
        data_type: varchar
        description: >-
          The time band, in lower case with no spaces. Null for all hours.
      - {name: from_second, data_type: integer, description: "The rate applies from this second of a call."}
      - name: added_by
        data_type: varchar
        description: >-
          The name of the deck's feed, if this charge is added to the base rate. Null for a base rate.
      - {name: only_when, data_type: varchar, description: "The calls that the deck is for, from its feed's `when`."}
      - {name: effective_from, data_type: timestamp, description: "When the deck makes the change, in UTC."}
      - name: change
        data_type: varchar
        description: >
          increase, decrease, new or removed. It is an increase if any call can cost more: by a rate, a fee, a minimum, a
          maximum or a longer increment, or because a new or deleted code moves calls to a higher rate.
        data_tests:
          - accepted_values: {arguments: {values: [increase, decrease, new, removed]}}
      - name: is_code_deleted
        data_type: boolean
        description: >-
          True if the rate ends, and no rate for the same prefix follows it.
      - {name: currency, data_type: varchar, description: The currency of the rates and the cost.}
      - name: old_rate
        data_type: decimal(18, 10)
        description: >
          The rate of these calls before the change. For a new code it is the rate of the shorter prefix, if there is one.
          Where rates differ by jurisdiction, it is the rate that rose most, or else fell most.
      - name: new_rate
        data_type: decimal(18, 10)
        description: >-
          The rate of these calls after the change. For a deleted code, the rate of the shorter prefix.
      - {name: old_increments, data_type: varchar, description: The increments before the change.}
      - {name: new_increments, data_type: varchar, description: "The increments after the change."}
      - {name: notified_on, data_type: date, description: The day on which the vendor gave notice.}
      - name: is_short_notice
        data_type: boolean
        description: >-
          True if the change is an increase with less notice than `notice_days`.
      - name: notice_ends_at
        data_type: timestamp
        description: >-
          For an increase with short notice, the old price applies until this time, in UTC.
      - name: monthly_cost_change
        data_type: decimal(18, 2)
        description: >
          What the change adds to 30 days of our recent traffic, estimated from a sample of the vendor's last 31 days of calls.
          Null with no calls, for inbound rates and decks with `when`, and for changes before both those days and the
          vendor's three latest dates.
      - {name: deck_file, data_type: varchar, description: The deck or code list that makes the change.}
      - {name: old_rate_key, data_type: bigint, description: "The old rate, in fct_rates."}
      - {name: new_rate_key, data_type: bigint, description: "The new rate, in fct_rates."}

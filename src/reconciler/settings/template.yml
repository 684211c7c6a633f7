# Your vendors, their contract terms, and the files that arrive in inbox/.
# To use an example, remove the "# " in front of its lines and put in your own names.

# The country by which national numbers, such as 020 7946 0123, are read. Change it if it is not yours.
country: US

# If your vendors bill in several currencies, the summary and the report can also give totals in yours.
# currency: USD
# exchange_rates: {EUR: 0.92}    # 1 USD is worth 0.92 EUR

# Once a month, say up to which day your own data is complete. Until then, many differences are held and not claimed.
# - prices: every deck, rate notice and contract term is loaded or stated
# - logs: your logs list every call on the vendors' trunks, with the trunk's own talk time
# A vendor can have its own dates, under the same key.
# confirmed: {prices: 2026-10-31, logs: 2026-10-31}

vendors:
#   acme:
#     currency: USD              # of its decks and invoices
#     timezone: UTC              # in which its cycles, invoice periods and deck dates begin
#     cycle_start_day: 1
#     # Copy the next three from the contract. They are never guessed: a claim that rests on a missing one is held.
#     increments: 6/6            # first and next, in seconds; a deck row's own increments win
#     decimals: 6                # of each call's charge
#     rounding: up               # up, half_up or down
#     duration_tolerance_s: 1    # by how much two honest timers may differ
#     # Also: duration_rounding, minimum_duration_s, free_under_s, attempt_fee, rate_on, notice_days, time_bands, changes
#     # Invoice lines are checked only against the terms that you state. See docs/reference/invoice-lines.md.
#     prices:
#       - {lines: "SMS*", price: 0.004, per: sms}   # per: what is counted, such as call, minute or number
#     tax: {percent: 20}
#     short_calls: {seconds: 6, allowed_percent: 15, fee: 0.01, fee_on: all}
#     dispute_days: 30           # counted from the invoice's issue
#     dispute_minimum: 0         # the least claim worth sending: an amount, or a share of the invoice, such as 1%

# A feed is a set of files with one layout. Under `columns`, give each field's header name, or its position
# from 1 where there is no header. A field left out is looked for under its own name.
feeds:
#   switch:
#     kind: call_log             # your own record of each call
#     files: switch/*.csv        # under inbox/; compressed files are read as they are
#     format: csv                # with any delimiter; or jsonl, fixed, xlsx, parquet, or a preset such as asterisk
#     vendor: acme               # who carried every call; or name a `vendor` column below
#     timezone: UTC              # for times written without an offset
#     every: 1h                  # a file is due this often; no call is called a phantom while one is missing
#     columns:
#       initiated_at: start      # required
#       callee: dst              # required
#       caller: src
#       duration_seconds: billsec  # talk time
#       status: disposition
#       # Also: call_id, answered_at, ended_at, direction, vendor, account, lrn, leg_id
#
#   # A database in place of files: mysql://, postgresql:// or sqlite:///. It is only read.
#   # pbx: {kind: call_log, format: asterisk, url: "mysql://reports:${CDR_PASSWORD}@pbx/asteriskcdrdb", table: cdr}
#
#   acme_cdrs:
#     kind: vendor_cdr           # the vendor's record of each call
#     vendor: acme
#     files: acme/cdr_*.csv
#     timezone: America/New_York
#     time_format: "%m/%d/%Y %H:%M:%S"  # or epoch; ISO 8601 needs none
#     strip_prefixes: ["9901#"]  # technical prefixes in front of dialled numbers
#     columns:
#       connected_at: [Date, Time]  # required; a list is joined with a space
#       callee: To               # required
#       caller: From
#       record_id: CDR ID
#       billed_seconds: Billed   # or duration_seconds, where the vendor gives talk time
#       charge: Amount
#       # Also: call_id (yours, if the vendor echoes it), lrn, invoice_id, direction, fees
#
#   acme_rates:
#     kind: rate_deck            # keep old decks here too: a call is priced by the one then in force
#     vendor: acme
#     files: acme/rates_*.csv
#     columns:
#       prefix: Code             # required
#       rate: Rate               # per minute; or interstate_rate, intrastate_rate and indeterminate_rate
#       effective_from: Effective  # or {label: Effective Date} above the table, or {file_name: "rates_{value}.csv"}
#       # Also: destination, effective_to, connect_fee, first_rate, first_increment, next_increment, status
#     rate_per_seconds: 60       # for how long a rate is
#     skip_rows: ["^Note:"]      # patterns for rows that hold no rate
#
#   acme_invoices:
#     kind: invoice              # a row for each line; for a PDF or a printed workbook, ask reconciler inspect
#     vendor: acme
#     files: acme/invoice_*.csv
#     # Required: invoice_id, period_start, period_end (inclusive), amount. Also: description, quantity, unit_price,
#     # line_type (usage, rental, surcharge, tax or credit), issued_on, destination, number
#
#   messages:
#     kind: usage_log            # your own count of anything billed by the unit
#     vendor: acme
#     files: sms/*.csv
#     columns: {occurred_at: sent, unit: {value: sms}, quantity: segments, event_id: id}

# Fraud signals need no settings. These are some of the defaults; docs/reference/fraud.md has them all.
fraud:
#   baseline_factor: 3           # a signal needs this many times the account's usual peak
#   irsf: {minutes: 120}         # abroad, in 6 hours
#   concurrency: {lines: 10}

# Rules rewrite or tag call records, in order, before they are matched. Many can go in a CSV file named by rules_file.
rules:
#   - {name: reception, side: own, caller: 2001, field: caller, set: "+12125550100"}
#   - {name: uk, callee: "+44*", from: 2026-01-01, tag: region, value: europe}

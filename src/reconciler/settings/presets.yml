# Presets that are only a mapping. A feed with `format: NAME` gets these keys, wherever it does not give its own.
#
#   signature   a pattern by which `reconciler inspect` knows the start of such a file
#   kind        what inspect takes it for. A feed may say the other, and then gets the columns that its kind has
#
# The keys become part of the digest that archived cycles store, so change a released preset only under a new name.

bandwidth:
  signature: '(?i)\bCallStartDateTime\b.*\bBdrID\b'
  kind: vendor_cdr
  format: csv
  columns:
    call_id: {value: ""}  # its CallID is a record's number, never ours
    record_id: BdrID
    caller: CallSource
    callee: CallDestination
    initiated_at: CallStartDateTime
    connected_at: CallStartDateTime
    billed_seconds: Duration
    charge: Amount
    direction:
      column: CallType
      words: {origination: inbound, toll-free: inbound, interstate: outbound, intrastate: outbound}

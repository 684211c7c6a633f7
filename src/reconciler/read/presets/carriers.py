"""The call exports of Twilio and Flowroute."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.read.controls import Controls
from reconciler.read.delimited import read_delimited
from reconciler.read.fields import text, with_columns
from reconciler.read.json_records import read_json
from reconciler.read.presets.calls import column, first_filled, matches, refusing, status_of, wanted_for
from reconciler.read.source import Source
from reconciler.settings.reading import Place, Reading

_TWILIO_NEEDED = {"initiated_at": "start_time", "callee": "to", "status": "status", "duration_seconds": "duration"}
_TWILIO_OPTIONAL: dict[str, Place | list[Place]] = {
    "record_id": ["sid", "id"],
    "caller": "from",
    "ended_at": "end_time",
    "created_at": ["date_created", "created_at"],
    "direction": "direction",
    "price": "price",
}
_FLOWROUTE_NEEDED = {
    "initiated_at": "start_time",
    "callee": "destination",
    "caller": "callerid",
    "status": "result",
    "duration_seconds": "duration",
    "billed_seconds": "billed_duration",
    "charge": "cost_subtotal",  # total_cost adds fees that no deck holds
}
_FLOWROUTE_OPTIONAL = {"ended_at": "end_time", "direction": "direction", "account": "number_alias"}
_UNANSWERED = "(?i)busy|fail|no.?answer|cancel"


def _with_status(table: pa.Table) -> pa.Table:
    outcome = column(table, "status")
    has_talk = pc.and_not(matches(column(table, "duration_seconds"), "[1-9]"), matches(outcome, _UNANSWERED))
    return with_columns(table, status=status_of(pc.or_(matches(outcome, "(?i)^completed$"), has_talk), outcome))


def read_twilio(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    """API pages, bulk exports of one call a line, and the same fields as CSV."""
    read = read_json if source.opening().startswith(("{", "[")) else read_delimited
    for table in read(source, reading, controls, wanted_for(reading, _TWILIO_NEEDED, _TWILIO_OPTIONAL, False)):
        is_live = matches(column(table, "status"), "^(queued|ringing|in-progress)$")
        table = refusing(table, is_live, "status says that the call had not ended; export its day again")
        price, direction = column(table, "price"), column(table, "direction")
        # A price is a debit, so a charge is written as a negative number.
        refund = pc.replace_substring_regex(price, r"^(\d)", r"-\1")
        charge = pc.if_else(pc.starts_with(price, "-"), pc.utf8_slice_codeunits(price, 1), refund)
        yield with_columns(
            _with_status(table),
            initiated_at=first_filled(column(table, "initiated_at"), column(table, "created_at")),
            charge=column(table, "charge") if "charge" in reading.columns else charge,
            direction=pc.if_else(matches(direction, "inbound|trunking-originating"), text("inbound"), text("outbound")),
        )


def read_flowroute(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    wanted = wanted_for(reading, _FLOWROUTE_NEEDED, _FLOWROUTE_OPTIONAL, False)
    return map(_with_status, read_delimited(source, reading, controls, wanted))

"""The call exports of Twilio, Microsoft Teams and Flowroute."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import BETWEEN_TERMS, column, first_filled, judged, text, with_columns
from reconciler.ingest.read.presets.calls import PresetFile, matches, only_if, status_of
from reconciler.settings.reading import Place

_TWILIO_NEEDED = {"initiated_at": "start_time", "callee": "to", "status": "status", "duration_seconds": "duration"}
_TWILIO_OPTIONAL: dict[str, Place | list[Place]] = {
    "record_id": ["sid", "id"],
    "caller": "from",
    "ended_at": "end_time",
    "created_at": ["date_created", "created_at"],
    "direction": "direction",
    "price": "price",
    "unit": "price_unit",
}
_TEAMS_NEEDED = {"initiated_at": "startDateTime", "callee": "calleeNumber", "duration_seconds": "duration"}
_TEAMS_OPTIONAL = {
    "record_id": "id",
    "caller": "callerNumber",
    "charge": "charge",
    "direction": "callType",
    "unit": "currency",
}
_FLOWROUTE_NEEDED = {
    "initiated_at": "start_time",
    "callee": "destination",
    "caller": "callerid",
    "status": "result",
    "duration_seconds": "duration",
    "billed_seconds": "billed_duration",
    "charge": "cost_subtotal",
}
_FLOWROUTE_OPTIONAL = {
    "ended_at": "end_time",
    "direction": "direction",
    "account": "number_alias",
    "connect_fee": "connect_fee",
    "total": "total_cost",
}
_OUR_SIDE = "(?i)^(sips?|client):"
_UNANSWERED = "(?i)busy|fail|no.?answer|cancel"


def _with_status(table: pa.Table) -> pa.Table:
    outcome = column(table, "status")
    has_talk = pc.and_not(matches(column(table, "duration_seconds"), "[1-9]"), matches(outcome, _UNANSWERED))
    return with_columns(table, status=status_of(pc.or_(matches(outcome, "(?i)^completed$"), has_talk), outcome))


def _negated(amounts: pa.ChunkedArray) -> pa.ChunkedArray:
    negative = pc.replace_substring_regex(amounts, r"^(\D{0,3}\d)", r"-\1")
    return pc.if_else(pc.starts_with(amounts, "-"), pc.utf8_slice_codeunits(amounts, 1), negative)


class _Currency:
    """A charge in another currency cannot be compared with the vendor's deck."""

    def __init__(self, file: PresetFile) -> None:
        self._has_charges, self._expected = file.reading.kind == "vendor_cdr", file.known.currency

    def checked(self, table: pa.Table) -> pa.Table:
        if not self._has_charges:
            return table
        units = only_if(matches(column(table, "charge"), "[1-9]"), pc.utf8_upper(column(table, "unit")))
        self._expected = self._expected or next(filter(None, pc.unique(units).to_pylist()), None)
        is_foreign = pc.invert(pc.is_in(units, pa.array(["", self._expected], pa.string())))
        why = ("the charge is in", units, f"but the vendor's `currency` is {self._expected}")
        return judged(table, "problem", is_foreign, pc.binary_join_element_wise(*why, " "))


def read_teams(file: PresetFile) -> Iterator[pa.Table]:
    currency = _Currency(file)
    for table in file.tables(_TEAMS_NEEDED, _TEAMS_OPTIONAL, is_json=True):
        yield currency.checked(_with_status(table))


def read_twilio(file: PresetFile) -> Iterator[pa.Table]:
    """API pages, bulk exports of one call a line, and the same fields as CSV."""
    currency, is_json = _Currency(file), file.source.opening().startswith(("{", "["))
    for table in file.tables(_TWILIO_NEEDED, _TWILIO_OPTIONAL, is_json=is_json):
        is_live = matches(column(table, "status"), "(?i)^(queued|initiated|ringing|in.progress)$")
        table = judged(table, "problem", is_live, "status says that the call had not ended; export its day again")
        started_at = first_filled(column(table, "initiated_at"), column(table, "created_at"))
        # A price is a debit, so a charge is written as a negative number.
        table = file.with_found(
            with_columns(_with_status(table), initiated_at=started_at), charge=_negated(column(table, "price"))
        )
        yield _with_access_legs(currency.checked(table), file)


def _with_access_legs(table: pa.Table, file: PresetFile) -> pa.Table:
    """A call between our switch or app and a phone is two legs, a parent and its child, and Twilio bills both.

    The leg on our side is no call of its own, and no deck prices it: its price is a fee. It keeps no number, so
    that it cannot be taken for the other leg billed twice. Each is judged alone, as they may be on different pages.
    """
    direction, callee = column(table, "direction"), column(table, "callee")
    is_from_us = pc.and_(matches(direction, "(?i)^(inbound|incoming)$"), matches(column(table, "caller"), _OUR_SIDE))
    is_to_us = pc.and_(matches(direction, "(?i)^(outbound|outgoing)"), matches(callee, _OUR_SIDE))
    is_access = pc.or_(is_from_us, is_to_us)
    table = file.with_found(table, direction=only_if(pc.invert(is_access), direction))
    if file.reading.kind == "call_log":
        return table
    charge = column(table, "charge")
    return file.with_found(
        with_columns(table, status=pc.if_else(is_access, text("no_answer"), table["status"])),
        callee=pc.if_else(is_access, text("access leg"), callee),
        charge=pc.if_else(pc.and_(is_access, matches(charge, r"\d")), text("0"), charge),
        fees=only_if(is_access, charge),
    )


def read_flowroute(file: PresetFile) -> Iterator[pa.Table]:
    for table in file.tables(_FLOWROUTE_NEEDED, _FLOWROUTE_OPTIONAL):
        # A deck prices the minutes and the connect fee. The rest of the total is levies and look-ups.
        charge, total = column(table, "charge"), column(table, "total")
        connect_fee = column(table, "connect_fee")
        has_fee = pc.and_(matches(connect_fee, "[1-9]"), "charge" not in file.reading.columns)
        terms = [charge, only_if(has_fee, connect_fee)]
        fees = pc.binary_join_element_wise(total, *map(_negated, terms), BETWEEN_TERMS)
        yield file.with_found(
            _with_status(table),
            charge=pc.if_else(has_fee, pc.binary_join_element_wise(*terms, BETWEEN_TERMS), charge),
            fees=only_if(pc.and_(pc.not_equal(total, text("")), matches(charge, r"\d")), fees),
        )

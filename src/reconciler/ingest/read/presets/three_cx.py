"""3CX's CDR output, which has one row for a whole call, and its call report, which has one for each leg."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import column, first_filled, in_line_order, text, with_columns
from reconciler.ingest.read.presets.calls import PresetFile, captured, cells, matches, only_if, status_of, total_seconds
from reconciler.ingest.read.presets.legs import FULL_NUMBER, Legs, Side, if_full
from reconciler.ingest.read.rows_above import RowsAbove
from reconciler.settings.reading import Place

# Each field's name, and its position in a log with no header.
_NEEDED = {"initiated_at": ("time-start", 4), "duration_seconds": ("duration", 3), "callee": ("dial-no", 12)}
_OPTIONAL = {
    "record_id": ("callid", 2),
    "answered_at": ("time-answered", 5),
    "ended_at": ("time-end", 6),
    "caller": ("from-no", 8),
    "to_number": ("to-no", 9),
    "source": ("from-dn", 10),
    "destination": ("to-dn", 11),
    "final_number": ("final-number", 14),
    "final_destination": ("final-dn", 15),
}
_TRUNK = r"^1\d{4}$"  # 3CX numbers its trunks from 10000

_REPORT: dict[str, Place] = {"initiated_at": "Call Time", "callee": "Destination", "talk": "Talking"}
_REPORT_OPTIONAL = {"caller": "Caller ID", "ringing": "Ringing", "outcome": "Status"}


def read_cdr(file: PresetFile) -> Iterator[pa.Table]:
    needed, optional = (
        {name: position if file.reading.format == "3cx_log" else header for name, (header, position) in fields.items()}
        for fields in (_NEEDED, _OPTIONAL)
    )
    legs = Legs(file, _TRUNK)
    for table in file.tables(needed, optional, is_ragged=file.reading.format == "3cx_log"):
        yield _records(table, file, legs)


def _records(table: pa.Table, file: PresetFile, legs: Legs) -> pa.Table:
    def end(name: str, number: str) -> pa.ChunkedArray:
        """Extensions can have five digits too."""
        dn = pc.replace_substring_regex(column(table, name), r"^(\d\d)\W?(\d{3})(\.0)?$", r"\1\2")  # as saved again
        party = column(table, number)
        is_extension = pc.or_(matches(party, "(?i)^Ext"), pc.and_(pc.equal(dn, party), matches(dn, r"\d")))
        return pc.if_else(is_extension, pc.binary_join_element_wise(text("Ext."), dn, text("")), dn)

    source, first, final = (
        end("source", "caller"),
        end("destination", "to_number"),
        end("final_destination", "final_number"),
    )
    dialled, to_number, final_number = (column(table, name) for name in ("callee", "to_number", "final_number"))
    is_answered = pc.or_(*(matches(column(table, name), "[1-9]") for name in ("answered_at", "duration_seconds")))
    table = with_columns(table, status=status_of(is_answered))

    # The row has only the times of the whole call, so a leg that began at a transfer can be shorter than it seems.
    is_dialled_out, is_another = matches(first, _TRUNK), pc.not_equal(final_number, column(table, "caller"))
    is_passed_out = pc.and_(pc.and_(matches(final, _TRUNK), is_another), pc.not_equal(final_number, to_number))
    is_replaced = pc.and_not(is_passed_out, is_dialled_out)
    callee = pc.if_else(is_dialled_out, first_filled(if_full(to_number), dialled), dialled)
    rows = file.with_found(table, callee=pc.if_else(is_replaced, final_number, callee))
    # dial-no is our own number only where the trunk gave it. Otherwise it is a queue, or the number forwarded to.
    our_number = only_if(pc.invert(pc.and_(is_dialled_out, pc.equal(dialled, to_number))), if_full(dialled))
    records = legs.records(
        rows,
        Side(source, {"callee": our_number, "direction": text("inbound")}),
        Side(pc.if_else(is_replaced, final, first), {"direction": text("outbound")}),
    )
    if not file.is_split:
        return records
    further = file.with_found(table, callee=final_number, vendor=final, direction=text("outbound"))
    further = with_columns(further, is_further_leg=is_passed_out).filter(pc.and_(is_passed_out, is_dialled_out))
    return in_line_order([records, further])


def read_report(file: PresetFile) -> Iterator[pa.Table]:
    """Only a call's first leg has a time. The report names no trunk, and no number of ours that was called."""
    above, is_answered = RowsAbove(), False
    for table in file.tables(_REPORT, _REPORT_OPTIONAL):
        seconds = []
        for time, talk, ringing in cells(table, "initiated_at", "talk", "ringing"):
            is_answered = is_answered and not time
            seconds.append(total_seconds(talk, ringing if is_answered else ""))  # the vendor bills a transfer's ringing
            is_answered |= seconds[-1] != "0"
        caller, callee = (_number(column(table, name)) for name in ("caller", "callee"))
        is_inbound = pc.and_not(matches(caller, FULL_NUMBER), matches(callee, FULL_NUMBER))
        table = file.with_found(table, duration_seconds=pa.array(seconds, pa.string()))
        has_talk = matches(column(table, "duration_seconds"), "[1-9]")
        table = with_columns(
            file.with_found(table, direction=only_if(is_inbound, "inbound")),
            status=status_of(pc.or_(has_talk, matches(column(table, "outcome"), "(?i)^answered$"))),
            caller=caller,
            callee=only_if(pc.invert(is_inbound), callee),
        )
        legs = above.joined(table, "initiated_at")
        # A later leg to another outside number is also a call of its own.
        is_new = pc.and_(matches(callee, FULL_NUMBER), pc.not_equal(callee, legs["callee"]))
        further = with_columns(table, initiated_at=legs["initiated_at"], is_further_leg=is_new).filter(is_new)
        yield in_line_order([legs, further])


def _number(party: pa.ChunkedArray) -> pa.ChunkedArray:
    """A known party is written as Name (number)."""
    return first_filled(captured(party, r"\((?P<x>\+?\d+)\)$"), party)

"""Ribbon (Sonus) accounting files. STOP is an answered call and ATTEMPT an unanswered one; their layouts differ."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import NO_TEXT, column, judged, text, with_columns
from reconciler.ingest.read.presets.calls import PresetFile, captured, matches, only_if, status_of
from reconciler.ingest.read.presets.legs import Legs, Side

_SHARED = {"date": 6, "time": 7, "type": 1, "record_id": 3, "zone": 5}
_STOP = {
    "caller": 20,
    "callee": 21,
    "source": 34,
    "destination": 68,
    "ingress": 52,
    "egress": 69,
    "to_answer": 10,
    "talk": 14,
}
_ATTEMPT = {"caller": 17, "callee": 18, "source": 31, "destination": 58, "ingress": 45, "egress": 59}
_BY_TYPE = {f"stop_{n}": at for n, at in _STOP.items()} | {f"attempt_{n}": at for n, at in _ATTEMPT.items()}
_CALL_ID = "^SIP,(?P<x>[^,]*)"
# START and INTERMEDIATE repeat a call that STOP completes.
_NOT_CALLS = "^(START|INTERMEDIATE|REBOOT|SW_CHANGE|Sonus Networks.*|Ribbon Communications.*)$"


def read_act(file: PresetFile) -> Iterator[pa.Table]:
    legs = Legs(file)
    for table in file.tables(_SHARED, _BY_TYPE, is_ragged=True):
        yield _calls(table.filter(pc.invert(matches(column(table, "type"), _NOT_CALLS))), file, legs)


def _calls(table: pa.Table, file: PresetFile, legs: Legs) -> pa.Table:
    is_stop = pc.equal(column(table, "type"), text("STOP"))
    table = judged(
        table, "damage", pc.invert(matches(column(table, "type"), "^(STOP|ATTEMPT)$")), "the record type is unknown"
    )

    def by_type(name: str) -> pa.ChunkedArray:
        return pc.if_else(is_stop, column(table, f"stop_{name}"), column(table, f"attempt_{name}"))

    # The zone's label may not follow daylight saving, so a time zone on the feed overrules it.
    offset = (
        captured(column(table, "zone"), r"^GMT(?P<x>[+-]\d\d:\d\d)") if file.reading.timezone == "UTC" else text("")
    )
    date = pc.replace_substring_regex(column(table, "date"), r"^(\d\d)/(\d\d)/(\d{4})$", r"\3-\1-\2")
    start = pc.binary_join_element_wise(date, column(table, "time"), text(" "))
    answer = _later(start, column(table, "stop_to_answer"))
    talk = pc.if_else(matches(column(table, "stop_talk"), r"^\d+$"), column(table, "stop_talk"), NO_TEXT)
    table = judged(table, "problem", pc.and_(is_stop, pc.is_null(talk)), "the duration, cell 14, is not a number")
    found = {
        "initiated_at": pc.binary_join_element_wise(start, offset, text("")),
        "answered_at": only_if(is_stop, pc.binary_join_element_wise(answer, offset, text(""))),
        "duration_seconds": pc.replace_substring_regex(pc.utf8_lpad(talk, 3, "0"), r"(\d\d)$", r".\1"),
        "call_id": captured(by_type("egress" if file.reading.kind == "call_log" else "ingress"), _CALL_ID),
        "caller": by_type("caller"),
        "callee": by_type("callee"),
    }
    rows = file.with_found(with_columns(table, status=status_of(is_stop)), **found)
    coming = {"call_id": captured(by_type("ingress"), _CALL_ID), "direction": text("inbound")}
    going = {"direction": text("outbound")}
    return legs.records(rows, Side(by_type("source"), coming), Side(by_type("destination"), going))


def _later(times: pa.ChunkedArray, hundredths: pa.ChunkedArray) -> pa.ChunkedArray:
    def whole(digits: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.if_else(matches(digits, r"^\d{1,9}$"), digits, NO_TEXT).cast(pa.int64())

    second = pc.strptime(pc.utf8_slice_codeunits(times, 0, 19), "%Y-%m-%d %H:%M:%S", "ms", error_is_null=True)
    fraction = whole(pc.utf8_rpad(pc.utf8_slice_codeunits(times, 20, 23), 3, "0"))
    milliseconds = pc.add(fraction, pc.multiply(whole(hundredths), 10))
    return pc.add(second, milliseconds.cast(pa.duration("ms"))).cast(pa.string())

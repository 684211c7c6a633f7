"""The SMDR output of Avaya IP Office. A call that is transferred, parked or picked up has a row for each segment."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import column, first_filled, simplified, text, with_columns
from reconciler.ingest.read.presets.calls import PresetFile, cells, matches, only_if, status_of, total_seconds
from reconciler.ingest.read.presets.legs import Legs, Side, if_full
from reconciler.ingest.read.rows_above import RowsAbove
from reconciler.settings.reading import Place

# In the order of the file, with the names that its releases give them.
_COLUMNS: dict[str, list[Place]] = {
    "initiated_at": ["Call Start"],
    "connected": ["Connected Time", "Call Duration"],
    "ringing": ["Ring Time", "Ring Duration"],
    "caller": ["Caller"],
    "in_or_out": ["Direction"],
    "called": ["Called Number"],
    "dialled": ["Dialled Number", "Dialed Number"],
    "account": ["Account", "Account Code"],
    "is_internal": ["Is Internal"],
    "call_id": ["Call ID"],
    "has_more": ["Continuation"],
    "first_device": ["Party1Device"],
    "first_name": ["Party1Name"],
    "second_device": ["Party2Device"],
    "second_name": ["Party2Name"],
    "on_hold": ["Hold Time"],
    "parked": ["Park Time"],
}
_LINE = r"^T9\d+$"


def read_smdr(file: PresetFile) -> Iterator[pa.Table]:
    has_header = "party1device" in simplified(file.source.opening()[:4000])
    places = _COLUMNS if has_header else {name: [at] for at, name in enumerate(_COLUMNS, 1)}
    needed = {name: places[name][0] for name in ("initiated_at", "first_device", "second_device")}
    legs, above = Legs(file, _LINE), RowsAbove()
    answered_calls: set[str] = set()  # that have more segments to come
    first_pass = replace(file, controls=Controls()).tables(needed, places, not has_header)
    untimed = pa.array(_untimed_calls(first_pass) if file.reading.kind == "call_log" else [], pa.string())
    for table in file.tables(needed, places, not has_header):
        is_untimed = pc.is_in(column(table, "call_id"), untimed)
        seconds = pc.if_else(is_untimed, text(""), _seconds(table, answered_calls))
        table = file.with_found(table, duration_seconds=seconds)
        is_answered = pc.or_(is_untimed, matches(column(table, "duration_seconds"), "[1-9]"))
        yield _records(above.joined(with_columns(table, status=status_of(is_answered)), "initiated_at"), file, legs)


def _untimed_calls(tables: Iterable[pa.Table]) -> list[str]:
    """The Call IDs whose lengths this file cannot show: calls that go on after it, and joined outside calls.

    When a phone joins two outside calls, one goes on in a row with two lines. The other seems to end at the transfer,
    so its row is that phone's outside call just before or after the row that goes on. A file may end between any two
    of these rows.
    """
    untimed: set[str] = set()
    neighbours: dict[str, list[tuple[str, str]]] = {}  # of each call that goes on: their Call IDs and lines
    latest: dict[str, tuple[str, str]] = {}  # each phone's last outside call, and its line
    going_on: dict[str, str] = {}  # the phones whose last outside call went on without them
    opening: list[tuple[str, str]] | None = None  # the first row, whose neighbour may have ended the previous file
    for table in tables:
        for call, has_more, *devices in cells(table, "call_id", "has_more", "first_device", "second_device"):
            lines = [device for device in devices if re.match(_LINE, device)]
            goes_on = has_more.startswith("1")
            if opening is None:
                opening = [(call, lines[0])] if len(lines) == 1 and not goes_on else []
            if len(lines) == 2:
                untimed |= {other for other, line in neighbours.get(call, opening) if line in lines}
                untimed |= {call} & neighbours.keys()
            if goes_on:
                neighbours.setdefault(call, [])
            else:
                neighbours.pop(call, None)
            if len(lines) == 1 and (phone := next((each for each in devices if each.startswith("E")), None)):
                if (before := going_on.pop(phone, None)) in neighbours and before != call:
                    neighbours[before].append((call, lines[0]))
                if goes_on:
                    going_on[phone] = call
                    neighbours[call] += [latest[phone]] if phone in latest else []
                latest[phone] = call, lines[0]
    untimed |= {*neighbours, *(other for others in neighbours.values() for other, _ in others)}
    return sorted(untimed - {""})


def _seconds(table: pa.Table, answered_calls: set[str]) -> pa.Array:
    """Connected Time leaves out hold and park, and the ringing after a transfer. The vendor bills all of them."""
    totals = []
    for call, has_more, ringing, *up in cells(
        table, "call_id", "has_more", "ringing", "connected", "on_hold", "parked"
    ):
        totals.append(total_seconds(*up, ringing if call in answered_calls else ""))
        if not has_more.startswith("1"):
            answered_calls.discard(call)
        elif totals[-1] != "0":
            answered_calls.add(call)
    return pa.array(totals, pa.string())


def _records(table: pa.Table, file: PresetFile, legs: Legs) -> pa.Table:
    """A line can be either party, whichever way the call went."""
    first, second, call_id = (column(table, name) for name in ("first_device", "second_device", "call_id"))
    called, dialled = column(table, "called"), column(table, "dialled")
    is_inbound = matches(column(table, "in_or_out"), "(?i)^I")
    is_swapped = pc.and_not(
        matches(pc.if_else(is_inbound, second, first), _LINE), matches(pc.if_else(is_inbound, first, second), _LINE)
    )
    # A row that joins two lines holds two calls, and its Call ID belongs to one of them.
    other_id = pc.binary_join_element_wise(call_id, text("2"), text("/"))
    coming = {
        "callee": only_if(is_inbound, first_filled(if_full(dialled), if_full(called))),
        "direction": only_if(is_inbound, "inbound"),
        "call_id": pc.if_else(is_inbound, call_id, other_id),
    }
    going = {
        "callee": only_if(pc.or_(pc.invert(is_inbound), pc.not_equal(called, dialled)), called),
        "direction": text("outbound"),
        "call_id": pc.if_else(is_inbound, other_id, call_id),
    }
    return legs.records(
        file.with_found(table, callee=pc.if_else(is_inbound, first_filled(dialled, called), called)),
        Side(pc.if_else(is_swapped, second, first), coming),
        Side(pc.if_else(is_swapped, first, second), going),
    )

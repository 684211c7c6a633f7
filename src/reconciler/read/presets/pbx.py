"""The delimited logs of Asterisk, FreeSWITCH and Cisco Unified Communications Manager."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.read.cells import cells_of
from reconciler.read.controls import Controls
from reconciler.read.delimited import read_delimited
from reconciler.read.fields import simplified, text, with_columns
from reconciler.read.layout import likely_delimiter
from reconciler.read.presets.calls import captured, column, first_filled, matches, status_of, wanted_for
from reconciler.read.source import Source
from reconciler.settings.reading import Reading

# Three layouts share the name Master.csv. The position of the first time tells them apart.
_MASTER_FIELDS = ["initiated_at", "answered_at", "ended_at", "duration_seconds", "status", "caller", "callee"]
_MASTER_LAYOUTS = {
    # Asterisk's cdr-csv, and FreeSWITCH's imitation of it
    10: ((10, 11, 12, 14, 15, 2, 3), {"account": 1, "channel": 7, "app_data": 9, "unique_id": 17}),
    # Asterisk's cdr-custom
    9: ((9, 10, 11, 13, 14, 2, 3), {"account": 16, "channel": 6, "app_data": 8, "unique_id": 17}),
    # FreeSWITCH's stock and built-in templates
    5: ((5, 6, 7, 9, 10, 2, 3), {"account": 13, "unique_id": 11}),
}
_ASTERISK_UNANSWERED = "(?i)^(NO ANSWER|BUSY|FAILED|CONGESTION|CANCEL|UNKNOWN)$"
_UNIQUE_ID = r"^(.*-)?\d{9,10}\.\d+$|^[0-9a-fA-F-]{36}$"
_DIAL_TARGET = r"^\w+/(?:[^/@&,]+/){0,2}(?:sip:)?(?P<x>\+?\d{7,})(?:@[^&,]*)?(?:,|$)"

_CUCM_NEEDED = {
    "initiated_at": "dateTimeOrigination",
    "answered_at": "dateTimeConnect",
    "ended_at": "dateTimeDisconnect",
    "duration_seconds": "duration",
    "caller": "callingPartyNumber",
    "callee": "finalCalledPartyNumber",
}
_CUCM_OPTIONAL = {
    "record_type": "cdrRecordType",
    "record_id": "pkid",
    "vendor": "destDeviceName",
    "account": "clientMatterCode",
    "first_callee": "originalCalledPartyNumber",
    "sent_caller": "outpulsedCallingPartyNumber",
    "sent_callee": "outpulsedCalledPartyNumber",
}


def first_time_position(opening: str) -> int | None:
    """Which of the Master.csv layouts the text has, if any."""
    texts = opening.splitlines()[:50]
    delimiter = likely_delimiter(texts[:20])
    for cells in (cells_of(line, delimiter) for line in texts):
        times = [at for at, cell in enumerate(cells, 1) if re.match(r"\d+[-/. ]\w+[-/. ]\d+[ T]+\d+:", cell)]
        if times and times[0] in _MASTER_LAYOUTS and times[0] + 2 in times and len(cells) > times[0] + 4:
            return times[0]
    return None


def read_master_csv(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    opening = source.opening()
    position = first_time_position(opening)
    if position is None and len(opening.splitlines()) > 5 and not reading.columns:
        raise UnreadableFileError(
            f"its rows are in none of the usual {reading.format} layouts. Read it as `format: csv`, with `columns`."
        )
    needed, optional = _MASTER_LAYOUTS[position or (10 if reading.format == "asterisk" else 5)]
    wanted = wanted_for(reading, dict(zip(_MASTER_FIELDS, needed, strict=True)), optional, is_ragged=True)
    for table in read_delimited(source, reading, controls, wanted):
        outcome, unique_id = column(table, "status"), column(table, "unique_id")
        # FreeSWITCH writes a hang-up cause here, which says nothing of an answer.
        has_answer = pc.and_not(matches(column(table, "answered_at"), "[1-9]"), matches(outcome, _ASTERISK_UNANSWERED))
        table = with_columns(table, status=status_of(pc.or_(matches(outcome, "(?i)^ANSWERED$"), has_answer), outcome))
        found = {
            # Column 17 is the user's own field where unique ids are not logged.
            "record_id": pc.if_else(matches(unique_id, _UNIQUE_ID), unique_id, text("")),
            "vendor": captured(column(table, "channel"), r"^(?:sofia/gateway|\w+)/(?P<x>[^/]+?)(?:-[0-9a-f]+|/.*)?$"),
            "callee": _number_sent(column(table, "callee"), captured(column(table, "app_data"), _DIAL_TARGET)),
        }
        yield with_columns(table, **{name: values for name, values in found.items() if name not in reading.columns})


def _number_sent(dialled: pa.ChunkedArray, sent: pa.ChunkedArray) -> pa.ChunkedArray:
    """The vendor sees what the dial plan sent. Where that only adds a prefix to a full number, the number will do."""
    ends = [pc.utf8_slice_codeunits(number, -10) for number in (dialled, sent)]
    is_prefixed = pc.and_(pc.equal(*ends), pc.greater(pc.binary_length(sent), pc.binary_length(dialled)))
    is_prefixed = pc.and_(is_prefixed, matches(sent, r"^[1-9]\d{12}"))
    return pc.if_else(is_prefixed, dialled, first_filled(sent, dialled))


def read_cucm(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    names = simplified(source.opening()[:4000])
    if "numberpacketssent" in names and "datetimeorigination" not in names:
        return  # a cmr file holds call quality, not calls
    for table in read_delimited(source, reading, controls, wanted_for(reading, _CUCM_NEEDED, _CUCM_OPTIONAL, False)):
        table = table.filter(pc.invert(matches(column(table, "record_type"), "^[02]$")))
        found = {
            "caller": first_filled(column(table, "sent_caller"), column(table, "caller")),
            "callee": first_filled(*(column(table, name) for name in ("sent_callee", "callee", "first_callee"))),
        }
        table = with_columns(table, status=status_of(matches(column(table, "answered_at"), "[1-9]")))
        yield with_columns(table, **{name: values for name, values in found.items() if name not in reading.columns})

"""The logs that Asterisk and FreeSWITCH both name Master.csv."""

import re
from collections.abc import Iterator, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.fields import column, judged, with_columns
from reconciler.ingest.read.layout import likely_delimiter
from reconciler.ingest.read.presets.asterisk import asterisk_records
from reconciler.ingest.read.presets.calls import PresetFile, matches, only_if, status_of
from reconciler.ingest.read.presets.freeswitch import template_records
from reconciler.ingest.read.presets.legs import Legs
from reconciler.settings.reading import Place, Reading

# Three layouts share the name Master.csv. The position of the first time tells them apart.
_MASTER_FIELDS = ["initiated_at", "answered_at", "ended_at", "duration_seconds", "status", "caller", "callee"]
_MASTER_LAYOUTS = {
    # Asterisk's cdr-csv, and FreeSWITCH's imitation of it
    10: (
        (10, 11, 12, 14, 15, 2, 3),
        {"account": 1, "source": 6, "destination": 7, "app": 8, "app_data": 9, "unique_id": 17},
    ),
    # Asterisk's cdr-custom
    9: (
        (9, 10, 11, 13, 14, 2, 3),
        {"account": 16, "source": 5, "destination": 6, "app": 7, "app_data": 8, "unique_id": 17},
    ),
    # FreeSWITCH's stock and built-in templates
    5: ((5, 6, 7, 9, 10, 2, 3), {"account": 13, "unique_id": 11}),
}
# The table that Asterisk keeps in a database, and FreePBX's export of it.
_NAMED = {"duration_seconds": "billsec", "status": "disposition", "caller": "src", "callee": "dst"}
_NAMED_EXTRAS = {
    **{"answered_at": "answer", "ended_at": "end", "account": "accountcode", "unique_id": "uniqueid"},
    **{"source": "channel", "destination": "dstchannel", "app": "lastapp", "app_data": "lastdata", "did": "did"},
}
_UNIQUE_ID = r"^(.*-)?\d{9,10}[.,]\d+$|^[0-9a-fA-F-]{36}$"
_MANGLED = (
    "uniqueid was changed by a spreadsheet, and its digits are lost; deliver the switch's own file, "
    'or do without ids by `call_id: {value: ""}` (`record_id` for a vendor) under columns'
)


def first_time_position(opening: str) -> int | None:
    """Which of the Master.csv layouts the text has, if any."""
    texts = opening.splitlines()[:50]
    delimiter = likely_delimiter(texts[:20])
    for cells in (cells_of(line, delimiter) for line in texts):
        times = [at for at, cell in enumerate(cells, 1) if re.match(r"\d+[-/. ]\w+[-/. ]\d+[ T]+\d+:", cell)]
        if times and times[0] in _MASTER_LAYOUTS and times[0] + 2 in times and len(cells) > times[0] + 4:
            return times[0]
    return None


def named_start(opening: str) -> str | None:
    """The column of a call's start, if the text has a header with Asterisk's own names."""
    for line in opening.splitlines()[:20]:
        names = set(re.findall(r"\w+", line[:5000].lower()))
        if {*_NAMED.values(), "channel", "dstchannel"} <= names:
            return next((name for name in ("calldate", "start") if name in names), None)
    return None


def _columns(opening: str, reading: Reading) -> tuple[Mapping[str, Place], Mapping[str, Place], bool]:
    """The needed ones, the optional ones, and whether they go by position."""
    if start := named_start(opening):
        return {"initiated_at": start} | _NAMED, _NAMED_EXTRAS, False
    position = first_time_position(opening)
    if position is None and len(opening.splitlines()) > 5 and not reading.columns:
        raise UnreadableFileError(
            f"its rows are in none of the usual {reading.format} layouts. Read it as `format: csv`, with `columns`."
        )
    needed, optional = _MASTER_LAYOUTS[position or (5 if reading.format == "freeswitch_csv" else 10)]
    return dict(zip(_MASTER_FIELDS, needed, strict=True)), optional, True


def _with_ids(table: pa.Table, file: PresetFile) -> pa.Table:
    """Column 17 is the user's own field where unique ids are not logged."""
    ids = column(table, "unique_id")
    if not file.reading.columns.keys() & {"call_id", "record_id"}:
        # A spreadsheet takes an id for a number. Only one in a long while has a fraction of 0 to lose.
        is_whole = matches(ids, r"^1\d{9}$")
        is_rounded = pc.and_(is_whole, 2 * pc.sum(is_whole, min_count=0).as_py() > max(len(ids), 2))
        is_mangled = pc.or_(is_rounded, matches(ids, r"^1([.,]\d+)?[eE]\+0?9$|^1\d{0,2}([.,]\d{3}){3,}"))
        table = judged(table, "problem", is_mangled, _MANGLED)
    return file.with_found(table, record_id=only_if(matches(ids, _UNIQUE_ID), pc.replace_substring(ids, ",", ".")))


def read_master_csv(file: PresetFile) -> Iterator[pa.Table]:
    (needed, optional, is_ragged), legs = _columns(file.source.opening(), file.reading), Legs(file)
    for table in file.tables(needed, optional, is_ragged):
        table = _with_ids(table, file)
        if "source" not in optional:
            # The stock templates name no channel, and their hang-up cause says nothing of an answer.
            is_answered = matches(column(table, "answered_at"), "[1-9]")
            yield with_columns(table, status=status_of(is_answered, column(table, "status")))
        elif pc.any(pc.starts_with(column(table, "source"), "sofia/")).as_py():
            yield template_records(table, file)
        elif table.num_rows:
            yield asterisk_records(table, file, legs)

"""Kamailio's and OpenSIPS's accounting events. An answered INVITE and its BYE make one call."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.fields import NO_TEXT, column, in_line_order, judged, simplified, text, with_columns
from reconciler.ingest.read.layout import likely_delimiter
from reconciler.ingest.read.presets.calls import PresetFile, matches, status_of
from reconciler.ingest.read.presets.legs import Legs, Side
from reconciler.settings.reading import Place

MAX_OPEN_CALLS = 200_000

_NAMED = {"initiated_at": "time", "method": "method", "call_id": "callid", "status": "sip_code"}
_NAMED_EXTRAS: dict[str, Place | list[Place]] = {
    "caller": ["src_user", "caller", "caller_id", "src", "from_user"],
    "callee": ["dst_user", "callee", "callee_id", "dst", "to_user", "dst_ouser"],
    "destination": ["vendor", "trunk", "gateway", "dst_domain"],
    "source": "src_ip",  # not src_domain, which carriers ask us to set to their own
    "account": "account",
    "duration_seconds": "duration",
}
_OTHER_METHODS = "^(ACK|CANCEL|UPDATE|PRACK|INFO|REFER|MESSAGE|OPTIONS|REGISTER|SUBSCRIBE|NOTIFY|PUBLISH)$"
_PARTY = re.compile(r"\+?\d{3,15}|<?(sips?|tel):.+")


def _rows(file: PresetFile) -> Iterator[pa.Table]:
    texts = file.source.opening().splitlines()[:200]
    delimiter = file.reading.delimiter or likely_delimiter(texts[:20])
    rows = [cells_of(line, delimiter) for line in texts]
    if any({"method", "callid"} <= set(map(simplified, cells)) for cells in rows[:20]):
        return file.tables(_NAMED, _NAMED_EXTRAS)
    events = [cells for cells in rows if {"INVITE", "BYE"} & set(cells[:2])]
    if len(rows) > 5 and not events:
        raise UnreadableFileError("it has no INVITE or BYE rows. Read a table of whole calls as `format: csv`.")
    shift = int(bool(events) and events[0][0] not in ("INVITE", "BYE"))  # a database table has its id first
    needed = {"initiated_at": 7 + shift, "method": 1 + shift, "call_id": 4 + shift, "status": 5 + shift}
    invites = [cells for cells in events if cells[shift] == "INVITE" and len(cells) > 7 + shift]
    is_in_cdr_mode = all(cells[shift] == "INVITE" for cells in events)
    timings = _timings(invites, 7 + shift, is_in_cdr_mode)
    extras: dict[str, Place] = {"duration_seconds": timings["duration"] + 1} if "duration" in timings else {}
    if invites and "callee" not in file.reading.columns:
        extras |= _parties(invites, 7 + shift, set(timings.values()))
    return file.tables(needed, extras, is_ragged=True)


def _timings(invites: list[list[str]], first_extra: int, has_no_byes: bool) -> dict[str, int]:
    """The cells that OpenSIPS adds to a call's row, by their names. Their order differs between its releases."""
    answered = [cells for cells in invites if cells[first_extra - 3].startswith("2")]

    def is_usual(fits: Callable[..., bool], *indexes: int) -> bool:
        rows = [[_seconds(cells[at]) for at in indexes] for cells in answered if max(indexes) < len(cells)]
        return 2 * sum(None not in row and fits(*row) for row in rows) > len(answered)

    width = max(map(len, answered), default=0)
    for at in range(first_extra + 1, width):
        if is_usual(
            lambda time, setup, created: created > 1e9 and abs(time - created - setup) <= 1, first_extra - 1, at - 1, at
        ):
            found = {"setuptime": at - 1, "created": at}
            for pair in (at + 1, at - 3):
                if pair >= first_extra and is_usual(lambda whole, ms: abs(whole - ms / 1000) <= 1, pair, pair + 1):
                    return found | {"duration": pair, "ms_duration": pair + 1}
            is_oldest = has_no_byes and at - 2 >= first_extra and is_usual(lambda whole: whole < 100_000, at - 2)
            return found | ({"duration": at - 2} if is_oldest else {})
    return {}


def _seconds(cell: str) -> float | None:
    """A count of seconds, or a time as one."""
    try:
        return float(cell) if cell.isdecimal() else datetime.fromisoformat(cell).replace(tzinfo=UTC).timestamp()
    except ValueError:
        return None


def _parties(invites: list[list[str]], first_extra: int, taken: set[int]) -> dict[str, Place]:
    """Each site chooses its extra columns. They are taken unaided only where they leave no real choice."""

    def holds_parties(at: int) -> bool:
        cells = [cells[at] for cells in invites if at < len(cells)]
        return 2 * sum(bool(_PARTY.fullmatch(cell) or cell.lower() == "anonymous") for cell in cells) > len(cells)

    found = [at + 1 for at in range(first_extra, max(map(len, invites))) if at not in taken and holds_parties(at)]
    # The stock configuration logs the caller, its domain and address, then the callee as dialled and as sent.
    if len(found) == 2 or [at - found[0] for at in found] == [0, 3, 4]:
        return {"caller": found[0], "callee": found[-1]}
    raise UnreadableFileError(
        f"it is not clear which extra cells hold the caller and the callee in {'|'.join(invites[0])[:200]!r}. "
        "Give their positions, as in `columns: {caller: 9, callee: 10}`."
    )


def read_acc(file: PresetFile) -> Iterator[pa.Table]:
    legs = Legs(file)
    waiting: pa.Table | None = None
    for table in _rows(file):
        if (
            "callee" not in {*table.column_names, *file.reading.columns}
            and "INVITE" in column(table, "method").to_pylist()
        ):
            raise UnreadableFileError(
                "no column holds the called number. Add it to the switch's extra fields, and map it to `callee`."
            )
        table = _events(table)
        calls, waiting = _paired(in_line_order([table] if waiting is None else [waiting, table]))
        if waiting.num_rows > MAX_OPEN_CALLS:
            yield _finished(waiting.slice(0, MAX_OPEN_CALLS // 2), file, legs)
            waiting = waiting.slice(MAX_OPEN_CALLS // 2)
        yield _finished(calls, file, legs)
    if waiting is not None:
        yield _finished(waiting, file, legs)


def _events(table: pa.Table) -> pa.Table:
    """Keeps the final INVITEs and the BYEs. `part` is 1 for an answer, 2 for a hang-up and null for a whole call."""
    method, code = column(table, "method"), column(table, "status")
    is_bye, is_answered = pc.equal(method, text("BYE")), pc.starts_with(code, "2")
    table = judged(table, "damage", pc.invert(matches(method, "^(INVITE|BYE)$")), "method is not a SIP method")
    table = judged(table, "problem", pc.equal(column(table, "call_id"), text("")), "call_id is empty")
    table = judged(table, "damage", pc.invert(pc.or_(is_bye, matches(code, r"^[1-6]\d\d$"))), "the SIP code is not one")
    # OpenSIPS can write the duration on the INVITE's row.
    is_open = pc.and_not(is_answered, matches(column(table, "duration_seconds"), "[1-9]"))
    part = pc.if_else(is_bye, text("2"), pc.if_else(is_open, text("1"), NO_TEXT))
    table = with_columns(
        table,
        part=pc.if_else(pc.is_null(pc.coalesce(table["damage"], table["problem"])), part, NO_TEXT),
        status=status_of(pc.or_(is_answered, is_bye), code),
        answered_at=pc.if_else(is_bye, text(""), table["initiated_at"]),
        ended_at=pc.if_else(is_bye, table["initiated_at"], text("")),
        duration_seconds=pc.if_else(pc.is_null(part), column(table, "duration_seconds"), text("")),
    )
    return table.filter(pc.invert(pc.or_(matches(method, _OTHER_METHODS), matches(code, r"^1\d\d$"))))


def _paired(events: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The finished rows, and the answers that still wait for a BYE."""

    def first_of_each_call(part: str) -> pa.Table:
        rows = events.filter(pc.equal(events["part"], text(part)))
        first = pc.index_in(rows["call_id"], rows["call_id"].combine_chunks())
        return rows.filter(pc.equal(first, pa.array(np.arange(rows.num_rows, dtype=np.int32))))

    answers, byes = first_of_each_call("1"), first_of_each_call("2")
    bye = pc.index_in(answers["call_id"], byes["call_id"].combine_chunks())
    whole = with_columns(answers, ended_at=byes["ended_at"].take(bye), part=pa.nulls(answers.num_rows, pa.string()))
    lone_byes = byes.filter(pc.invert(pc.is_in(byes["call_id"], answers["call_id"].combine_chunks())))
    # A BYE's parties are swapped when the callee hangs up.
    swapped = ("caller", "callee", "source", "destination")
    lone_byes = lone_byes.select([name for name in lone_byes.column_names if name not in swapped])
    others = events.filter(pc.is_null(events["part"]))
    return in_line_order([whole.filter(pc.is_valid(bye)), lone_byes, others]), answers.filter(pc.is_null(bye))


def _finished(calls: pa.Table, file: PresetFile, legs: Legs) -> pa.Table:
    if file.reading.kind == "call_log":
        coming = Side(column(calls, "source"), {"direction": text("inbound")})
        return legs.records(calls, coming, Side(column(calls, "destination"), {}))
    # A vendor's record has no end, so its duration is worked out here, and half a call is of no use.
    calls = judged(calls, "problem", pc.is_valid(calls["part"]), "the call's INVITE and BYE are not both in this file")
    times = (column(calls, name).to_pylist() for name in ("answered_at", "ended_at", "duration_seconds"))
    seconds = [_between(start, end) if start and end else stated for start, end, stated in zip(*times, strict=True)]
    return with_columns(calls, duration_seconds=pa.array(seconds, pa.string()), record_id=column(calls, "call_id"))


def _between(start: str, end: str) -> str:
    try:
        if re.fullmatch(r"[\d.]+", start):
            return f"{float(end) - float(start):.4f}"
        return f"{(datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds():.4f}"
    except (ValueError, TypeError):
        return f"{start} to {end}"

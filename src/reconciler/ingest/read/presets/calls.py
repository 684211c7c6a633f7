"""What the presets share. Each gives a call's fields once, and `as_kind` makes our log or a vendor's record of them.

The fields are those of a call log, plus `record_id`, `billed_seconds` and `charge`. `status` is `answered` or not.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.delimited import read_delimited
from reconciler.ingest.read.fields import column, first_filled, text, with_columns
from reconciler.ingest.read.json_records import read_json
from reconciler.ingest.read.known import Known
from reconciler.ingest.read.layout import Wanted
from reconciler.ingest.read.source import Source
from reconciler.settings.reading import Place, Reading

ANSWERED = "answered"

_FAILURE = "(?i)fail|congest|reject|unalloc|^40[034]$|^[56]..$"


@dataclass(frozen=True)
class PresetFile:
    """What a preset reads: one file, member or sheet, with its feed's keys."""

    source: Source
    reading: Reading
    controls: Controls
    known: Known

    def tables(
        self,
        needed: Mapping[str, Place],
        optional: Mapping[str, Place | Sequence[Place]],
        is_ragged: bool = False,
        is_json: bool = False,
    ) -> Iterator[pa.Table]:
        """By the preset's columns, with the feed's own laid over them. The first needed one is the record's time."""
        reading, (time, *others) = self.reading, needed
        kept = [time, *(name for name in others if name not in reading.outside_rows())]
        stated = {name: [needed[name]] for name in kept} | reading.places()
        choices = {
            name: [places] if isinstance(places, str | int) else places
            for name, places in optional.items()
            if name not in stated
        }
        wanted = Wanted(
            stated, choices, (time, *(["callee"] if "callee" in kept else [])), is_ragged, reading.delimiter
        )
        return (read_json if is_json else read_delimited)(self.source, reading, self.controls, wanted)

    @property
    def is_split(self) -> bool:
        """Into trunk legs. A vendor's switch has its own idea of trunks, and the feed's `vendor` column decides."""
        return self.reading.kind == "call_log" and "vendor" not in self.reading.columns

    def with_found(self, table: pa.Table, **found: pa.ChunkedArray | pa.Scalar) -> pa.Table:
        """What a preset works out gives way to the feed's own `columns`."""
        kept = {name: values for name, values in found.items() if name not in self.reading.places()}
        whole = {name: pa.repeat(one, table.num_rows) for name, one in kept.items() if isinstance(one, pa.Scalar)}
        return with_columns(table, **kept | whole)


def matches(values: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(values, pattern)


def captured(values: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    """What the pattern's group `x` matches, or empty text."""
    return pc.fill_null(pc.struct_field(pc.extract_regex(values, pattern), [0]), text(""))


def cells(table: pa.Table, *names: str) -> Iterator[tuple[str, ...]]:
    """For the few rules that go row by row."""
    return zip(*(column(table, name).to_pylist() for name in names), strict=True)


def total_seconds(*durations: str) -> str:
    """Each is whole seconds or h:mm:ss. With any other text the result is no duration, so that its row is rejected."""
    given = [each.removesuffix(".0").removesuffix(".000") for each in durations if each]
    if not all(re.fullmatch(r"[0-9]{1,9}(:[0-9][0-9]){0,2}", each) for each in given):
        return f"the sum of {', '.join(given)}"
    parts = (enumerate(reversed(each.split(":"))) for each in given)
    return str(sum(int(part) * 60**power for each in parts for power, part in each))


def status_of(is_answered: pa.ChunkedArray, outcome: pa.ChunkedArray | None = None) -> pa.ChunkedArray:
    """An unanswered call is `busy` or `failed` where the switch's own word says so, and otherwise `no_answer`."""
    other = text("no_answer")
    if outcome is not None:
        other = pc.if_else(matches(outcome, _FAILURE), text("failed"), other)
        other = pc.if_else(matches(outcome, "(?i)busy|^486$"), text("busy"), other)
    return pc.if_else(is_answered, text(ANSWERED), other)


def only_if(is_so: pa.ChunkedArray, values: pa.ChunkedArray | str) -> pa.ChunkedArray:
    return pc.if_else(is_so, text(values) if isinstance(values, str) else values, text(""))


def as_kind(table: pa.Table, reading: Reading) -> pa.Table:
    """An answer time with talk is believed whatever the status, so a preset drops one that is another leg's."""
    has_talk = pc.and_(*(matches(column(table, name), "[1-9]") for name in ("answered_at", "duration_seconds")))
    is_answered = pc.or_(pc.equal(column(table, "status"), text(ANSWERED)), has_talk)
    # Some switches count ringing as seconds on a call that nobody took.
    seconds = pc.if_else(is_answered, column(table, "duration_seconds"), text("0"))
    answered_at = only_if(is_answered, column(table, "answered_at"))
    if reading.kind == "call_log":
        call_id = first_filled(column(table, "call_id"), column(table, "record_id"))
        status = pc.if_else(is_answered, text(ANSWERED), column(table, "status"))
        return with_columns(table, duration_seconds=seconds, answered_at=answered_at, call_id=call_id, status=status)
    connected_at = first_filled(column(table, "connected_at"), answered_at, column(table, "initiated_at"))
    table = with_columns(table, duration_seconds=seconds, connected_at=connected_at)
    # The trunks in a vendor's file are its own, and do not say whose file it is.
    return table if "vendor" in reading.columns else table.select([n for n in table.column_names if n != "vendor"])

"""What the presets share. Each gives a call's fields once, and `as_kind` makes our log or a vendor's record of them.

The fields are those of a call log, plus `record_id`, `billed_seconds` and `charge`. `status` is `answered` or not.
"""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.read.fields import NO_TEXT, text, with_columns
from reconciler.read.layout import Wanted
from reconciler.settings.reading import Place, Reading

ANSWERED = "answered"

_FAILURE = "(?i)fail|congest|reject|unalloc|^40[034]$|^[56]..$"


def wanted_for(
    reading: Reading, needed: Mapping[str, Place], optional: Mapping[str, Place | Sequence[Place]], is_ragged: bool
) -> Wanted:
    """A preset's columns, with the feed's own laid over them. The first needed one is the record's time."""
    stated = {name: [place] for name, place in needed.items()} | reading.places()
    choices = {
        name: [places] if isinstance(places, str | int) else places
        for name, places in optional.items()
        if name not in stated
    }
    required = (next(iter(needed)), *(["callee"] if "callee" in needed else []))
    return Wanted(stated, choices, required, is_ragged, reading.delimiter)


def column(table: pa.Table, name: str) -> pa.ChunkedArray:
    """A field's text, empty where it is null or the table lacks it."""
    if name not in table.column_names:
        return pa.chunked_array([pa.repeat(text(""), table.num_rows)])
    return pc.fill_null(table[name], text(""))


def matches(values: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(values, pattern)


def captured(values: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    """What the pattern's group `x` matches, or empty text."""
    return pc.fill_null(pc.struct_field(pc.extract_regex(values, pattern), [0]), text(""))


def first_filled(*choices: pa.ChunkedArray) -> pa.ChunkedArray:
    found = choices[-1]
    for choice in reversed(choices[:-1]):
        found = pc.if_else(pc.equal(choice, text("")), found, choice)
    return found


def status_of(is_answered: pa.ChunkedArray, outcome: pa.ChunkedArray | None = None) -> pa.ChunkedArray:
    """An unanswered call is `busy` or `failed` where the switch's own word says so, and otherwise `no_answer`."""
    other = text("no_answer")
    if outcome is not None:
        other = pc.if_else(matches(outcome, _FAILURE), text("failed"), other)
        other = pc.if_else(matches(outcome, "(?i)busy|^486$"), text("busy"), other)
    return pc.if_else(is_answered, text(ANSWERED), other)


def refusing(table: pa.Table, is_refused: pa.ChunkedArray, problem: str) -> pa.Table:
    earlier = table["problem"] if "problem" in table.column_names else NO_TEXT
    return with_columns(table, problem=pc.coalesce(earlier, pc.if_else(is_refused, text(problem), NO_TEXT)))


def as_kind(table: pa.Table, reading: Reading) -> pa.Table:
    is_answered = pc.equal(column(table, "status"), text(ANSWERED))
    # Some switches count ringing as seconds on a call that nobody took.
    seconds = pc.if_else(is_answered, column(table, "duration_seconds"), text("0"))
    answered_at = pc.if_else(is_answered, column(table, "answered_at"), text(""))
    if reading.kind == "call_log":
        call_id = first_filled(column(table, "call_id"), column(table, "record_id"))
        return with_columns(table, duration_seconds=seconds, answered_at=answered_at, call_id=call_id)
    connected_at = first_filled(column(table, "connected_at"), answered_at, column(table, "initiated_at"))
    table = with_columns(table, duration_seconds=seconds, connected_at=connected_at)
    # The trunks in a vendor's file are its own, and do not say whose file it is.
    return table if "vendor" in reading.columns else table.select([n for n in table.column_names if n != "vendor"])

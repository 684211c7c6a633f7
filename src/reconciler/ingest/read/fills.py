"""Completes a reader's fields with what the feed takes from outside the rows, and puts its words into ours."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read import other_lines
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import BETWEEN_TERMS, column, first_filled, text, with_columns
from reconciler.ingest.read.layout import HEADER_WITHIN_LINES, likely_delimiter
from reconciler.ingest.read.rows_above import RowsAbove
from reconciler.ingest.read.source import Source
from reconciler.settings.file_names import value_in
from reconciler.settings.reading import LISTED_FIELDS, REQUIRED, Fill, Reading

_DAY_BEFORE_YEAR = re.compile(r"(?<=[A-Za-z]{3})(\.? \d\d?(?:st|nd|rd|th)?),(?= \d{4}\b)")


class _Found(NamedTuple):
    line: int
    value: str


def _label_pattern(label: str) -> re.Pattern[str]:
    """For a line's filled cells, with a tab between them. A colon is as good as a space or the next cell."""
    pieces = re.findall(
        r"\{value\}|\*|[\s:=]+|.", label.strip() if "{value}" in label else f"{label.rstrip(': ')} {{value}}"
    )
    known = {"{value}": r"([^\t:= ][^\t]*?)", "*": r"[^\t]*?"}
    parts = (known.get(piece) or (re.escape(piece) if piece.strip(" \t:=") else r"[\s:=]+") for piece in pieces)
    return re.compile(rf"(?:^|\t)[^\w\t]*{''.join(parts)}(?:\t|$)", re.IGNORECASE)


def _above_table(opening: dict[int, list[str]], fill: Fill) -> _Found | None:
    if fill.cell:
        letters = fill.cell.rstrip("0123456789")
        index = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
        line = int(fill.cell[len(letters) :])
        value = "".join(opening.get(line, [])[index : index + 1])
        return _Found(line, value) if value else None
    pattern = _label_pattern(fill.label or "")
    matches = ((line, pattern.search("\t".join(filter(None, cells)))) for line, cells in opening.items())
    return next((_Found(line, found[1].strip()) for line, found in matches if found), None)


def _value(field: str, fill: Fill, name: str, stated: str | None) -> str:
    if fill.file_name:
        value, lack = value_in(name, fill.file_name), f"its name does not fit {fill.file_name!r}"
    elif fill.label:
        value, lack = stated, f"no line above the table gives a value for {fill.label!r}"
    elif fill.cell:
        value, lack = stated, f"cell {fill.cell} is empty, or is not above the table"
    else:
        return fill.value or ""
    if value is None:
        raise UnreadableFileError(f"{lack}, so it has no {field}. Correct the feed's `columns.{field}`.")
    return value


def stated_value(field: str, fill: Fill, name: str, lines: list[tuple[int, list[str]]]) -> str:
    """From the file's name, or from the first of these lines that gives it."""
    found = (_above_table({line: cells}, fill) for line, cells in lines if fill.label or fill.cell)
    return _value(field, fill, name, next((each.value for each in found if each), None))


def _in_our_words(values: pa.ChunkedArray, words: dict[str, str | None]) -> pa.ChunkedArray:
    theirs = pa.array([word.strip().lower() for word in words], pa.string())
    ours = pa.array([word or "" for word in words.values()], pa.string())
    others = text(words["*"] or "") if "*" in words else values
    return pc.coalesce(pc.take(ours, pc.index_in(pc.utf8_lower(values), theirs)), others)


class Fills:
    """For one delivered file. What a cover sheet states holds for the sheets after it, unless they state their own."""

    def __init__(self, name: str, reading: Reading) -> None:
        self._name, self._reading = name, reading
        self._labelled = {field: fill for field, fill in reading.fills().items() if fill.label or fill.cell}
        self._on_a_cover: dict[str, str] = {}

    def read_cover(self, sheets: Iterator[Source]) -> None:
        """For a feed that reads one sheet of a workbook. The first sheet may still hold its labels."""
        for cover in islice(sheets, 1 if self._labelled else 0):
            self._on_a_cover = {field: found.value for field, found in self._stated_in(cover).items()}

    def _stated_in(self, source: Source) -> dict[str, _Found]:
        opening = self._opening(source) if self._labelled else {}
        return {field: found for field, fill in self._labelled.items() if (found := _above_table(opening, fill))}

    def filled(self, tables: Iterator[pa.Table], source: Source, controls: Controls) -> Iterator[pa.Table]:
        fills, above = self._reading.fills(), self._stated_in(source)
        on_a_cover = self._on_a_cover
        self._on_a_cover = on_a_cover | {field: found.value for field, found in above.items()}
        values, rows_above = None, RowsAbove()
        for table in tables:
            if not table.num_rows:
                continue
            if values is None:
                self._on_a_cover = on_a_cover  # a sheet with rows is no cover
                start = (controls.layout and controls.layout.header_line) or _first_record_line(table)
                above = {field: found for field, found in above.items() if found.line < start}
                stated = on_a_cover | {field: found.value for field, found in above.items()}
                values = {field: _value(field, fill, self._name, stated.get(field)) for field, fill in fills.items()}
                if above:
                    taken = pa.array([found.line for found in above.values()], pa.int32())
                    table = table.filter(pc.invert(pc.is_in(table["line"], taken)))
            for field in (field for field, fill in fills.items() if fill.fill_down):
                table = rows_above.filled_down(table, field)
            table = self._with_values(table, values)
            time = next((name for name in REQUIRED[self._reading.kind] if name in table.column_names), "")
            yield rows_above.joined(table, time) if self._reading.join_rows else table

    def _opening(self, source: Source) -> dict[int, list[str]]:
        lines = next(source.lines(), None)
        pairs = lines.slice(0, HEADER_WITHIN_LINES).pairs() if lines else []
        texts = {line: _DAY_BEFORE_YEAR.sub(r"\1", written[:1000]) for line, written in pairs}
        if self._reading.format == "fixed":
            return {line: re.split(r"\s{2,}", written.strip()) for line, written in texts.items()}
        delimiter = (self._reading.delimiter or likely_delimiter(list(texts.values()))) if source.is_text else ","
        return {line: cells_of(written, delimiter) for line, written in texts.items()}

    def _with_values(self, table: pa.Table, values: dict[str, str]) -> pa.Table:
        terms = {
            field: [name for name in table.column_names if name.partition(" ")[0] == field]
            for field in LISTED_FIELDS.get(self._reading.kind, ())
        }
        for field, fill in self._reading.fills().items():
            given = pa.chunked_array([pa.repeat(text(values[field]), table.num_rows)])
            own = given if fill.column is None else first_filled(column(table, field), given)
            table = with_columns(table, **{field: own})
            for name in {field, *terms.get(field, ())} if fill.words else ():
                table = with_columns(table, **{name: _in_our_words(column(table, name), fill.words)})
        for field, names in terms.items():
            if names not in ([], [field]):
                every = pc.binary_join_element_wise(*(column(table, name) for name in names), text(BETWEEN_TERMS))
                table = with_columns(table, **{field: every})
        return table


def _first_record_line(table: pa.Table) -> int:
    rows = table.slice(0, HEADER_WITHIN_LINES).to_pylist()
    texts = ((row["line"], {name: cell for name, cell in row.items() if isinstance(cell, str)}) for row in rows)
    return int(next((line for line, values in texts if other_lines.may_be_record(values)), rows[-1]["line"]))

"""Reads delimited text, with or without a header."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import MAX_LINES_IN_A_CELL, OddRow, odd_rows, parse, split
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import in_line_order, joined, table_of
from reconciler.ingest.read.layout import DELIMITERS, HEADER_WITHIN_LINES, Layout, Wanted, find_layout, usual_width
from reconciler.ingest.read.other_lines import OtherLines, Row, clipped, starts_as_records
from reconciler.ingest.read.parquet import Parquet
from reconciler.ingest.read.source import MAX_LINE_BYTES, Lines, Source
from reconciler.settings.reading import EXTRA, Reading

# Spreadsheets leave off a row's empty last cells. A row that lacks any other field is damaged.
_OFTEN_EMPTY = {
    *("account", "lrn", "invoice_id", "description", "destination", "number", "reference", "effective_to"),
    *("quantity", "unit_price", "event_id", "origin", "from_second", "minimum_charge", "maximum_charge"),
    *("held_until", "monthly_rent", "origin_prefix", "time_band", "connect_fee", "part", "notified_on", "leg_id"),
    "fees",
}


def _is_often_empty(name: str, indexes: Collection[str]) -> bool:
    field = name.partition(" ")[0]
    return field in _OFTEN_EMPTY or name.startswith(EXTRA) or (field == "status" and "prefix" in indexes)


def read_delimited(
    source: Source, reading: Reading, controls: Controls, wanted: Wanted | None = None
) -> Iterator[pa.Table]:
    wanted = wanted or Wanted.of(reading)
    if isinstance(source, Parquet):
        yield from _read_parquet(source, wanted, controls)
        return
    if source.is_sheet:
        wanted = replace(wanted, is_ragged=True, delimiter=None)  # a sheet's cells cannot shift
    blocks = _whole_rows(source.lines())
    first = next(blocks, None)
    if first is None:
        return
    opening = first.slice(0, HEADER_WITHIN_LINES).pairs()
    layout = find_layout(opening, wanted)
    table = _Table(layout, wanted.given(layout.indexes), reading, controls)
    for lines in chain([first.slice(table.skip_titles(opening))], blocks):
        if len(lines):
            yield table.rows(lines)
    if source.unended_line and source.unended_line == table.last_short_line:
        controls.cut_short = f"the file ends in the middle of line {source.unended_line}"


def _read_parquet(source: Parquet, wanted: Wanted, controls: Controls) -> Iterator[pa.Table]:
    """Its cells need no splitting, and every row is a record."""
    controls.layout = layout = find_layout([(0, source.header)], replace(wanted, delimiter=","))
    present = {name: indexes for name, indexes in layout.indexes.items() if max(indexes) < layout.width}
    if lacking := [name for name in wanted.stated if name not in present and not name.startswith(EXTRA)]:
        raise UnreadableFileError(
            f"it has {layout.width} columns, so {lacking[0]} is missing. Correct the feed's `columns`."
        )
    for lines, columns in source.rows():
        fields = {name: joined([columns[index] for index in indexes]) for name, indexes in present.items()}
        yield pa.table({"line": lines.numbers, "raw_text": lines.texts} | fields)


def _whole_rows(blocks: Iterable[Lines]) -> Iterator[Lines]:
    """Moves a block's last lines to the next block where they may open a cell that holds line breaks."""
    held: Lines | None = None
    for lines in blocks:
        if held is not None:
            start = max(len(held) - MAX_LINES_IN_A_CELL, 0)
            odd = [at for at, text in enumerate(held.texts[start:].to_pylist(), start) if text.count('"') % 2]
            is_open = bool(odd) and any(parse(held.texts[odd[-1]].as_py(), mark)[1] for mark in DELIMITERS)
            is_small = len(held) < HEADER_WITHIN_LINES and held.texts.nbytes < 4 * MAX_LINE_BYTES
            keep = 0 if is_small else odd[-1] if is_open else len(held)
            if keep:
                yield held.slice(0, keep)
            if len(rest := held.slice(keep)):
                lines = rest.followed_by(lines)
        held = lines
    if held is not None:
        yield held


class _Table:
    def __init__(self, layout: Layout, wanted: Wanted, reading: Reading, controls: Controls) -> None:
        self.layout, self.wanted, self.reading = layout, wanted, reading
        self.last_short_line = 0
        self._others = OtherLines(layout, wanted, reading, controls, lambda _, text: self._row(layout.cells(text)))
        self._width = layout.width
        self._has_spaced_quotes = False
        self._indexes = sorted({index for indexes in layout.indexes.values() for index in indexes})
        controls.layout = layout
        if layout.delimiter == ";":
            controls.usual_decimal_comma = None

    def _row(self, cells: list[str]) -> Row:
        return clipped(cells), self.layout.values(clipped(cells))

    def skip_titles(self, opening: list[tuple[int, str]]) -> int:
        """How many lines come before the first record."""
        delimiter, count = self.layout.delimiter, self._others.count_titles(opening)
        if texts := [text for _, text in opening[count : count + 20]]:
            self._has_spaced_quotes = delimiter != " " and any(f'{delimiter} "' in text for text in texts)
            self._note_width(texts)
        return count

    def _note_width(self, texts: list[str]) -> None:
        layout = self.layout
        width = usual_width(texts, layout.delimiter)
        if not layout.header and width <= self._indexes[-1] and not self.wanted.is_ragged and len(texts) > 2:
            name = next(name for name, indexes in layout.indexes.items() if self._indexes[-1] in indexes)
            if not _is_often_empty(name, layout.indexes):
                raise UnreadableFileError(
                    f"its rows have {width} cells, but {name} is given as cell {self._indexes[-1] + 1}. "
                    "Correct the feed's `columns` or `delimiter`."
                )
        # Some writers end each row with a delimiter, but not the header, or the reverse.
        if layout.header and width < layout.width and not any(layout.header[width:]):
            self._width = self._others.width = width

    def rows(self, lines: Lines) -> pa.Table:
        layout, tables = self.layout, []
        rows: list[dict[str, object]] = []
        if self.reading.header or self.reading.trailer:
            lines = self._without_controls(lines)
        if prefix := self.reading.record_prefix:
            is_record = pc.starts_with(pc.ascii_ltrim(lines.texts, '" '), prefix)
            others, lines = lines.where(pc.invert(is_record)), lines.where(is_record)
            if len(others):
                why = pa.repeat(f"the line does not start with {prefix!r}", len(others))
                tables.append(pa.table({"line": others.numbers, "raw_text": others.texts, "left_out": why}))
        regulars, width = [], self._width
        while len(lines):
            regular, table, lines = self._split(lines, width)
            regulars.append(regular.numbers)
            tables.append(table)
            # Many rows of some other width are read at once too, if that width is acceptable.
            if len(lines) < 100 or len(regulars) > 4:
                break
            width = usual_width(lines.texts[:50].to_pylist(), layout.delimiter)
            if self._problem([""] * width):
                break
        if len(lines):
            numbers = pa.concat_arrays(regulars).sort()
            odd = odd_rows(lines, layout.delimiter, self._width, Lines(numbers, numbers))
            rows = [row for row in map(self._odd_row, odd) if row]
        return in_line_order([*tables, table_of(rows)] if rows or not tables else tables)

    def _split(self, lines: Lines, width: int) -> tuple[Lines, pa.Table, Lines]:
        """The lines of this width, the records among them, and the remaining lines."""
        layout, tight = self.layout, lines
        if self._has_spaced_quotes:
            mark = f"\\x{ord(layout.delimiter):02x}"
            tight = Lines(lines.numbers, pc.replace_substring_regex(lines.texts, f'({mark}) +"', '\\1"'))
        spare = list(range(layout.width, width)) if not self.wanted.is_ragged else []
        regular, columns, odd = split(tight, layout.delimiter, width, sorted({*self._indexes, *spare}))
        fields = {name: joined([columns[index] for index in indexes]) for name, indexes in layout.indexes.items()}
        table = pa.table({"line": regular.numbers, "raw_text": regular.texts} | fields)
        if spare:
            is_filled = pc.not_equal(joined([columns[index] for index in spare]), "")
            table = table.append_column("damage", pc.if_else(is_filled, self._problem(["x"] * width), None))
        if width < self._width and not self.wanted.is_ragged:
            table = table.append_column("is_short", pa.repeat(True, table.num_rows))
        return regular, self._others.removed_from(table, starts_as_records(table, self.wanted.required)), odd

    def _without_controls(self, lines: Lines) -> Lines:
        reading = self.reading
        bare = pc.ascii_ltrim(lines.texts, '"')
        for control in filter(None, (reading.header, reading.trailer)):
            found = lines.where(pc.starts_with(bare, control.prefix)).pairs()
            gone = [n for n, text in found if self._others.is_control(n, text, self.layout.cells(text))]
            is_kept = pc.invert(pc.is_in(lines.numbers, pa.array(gone, pa.int32())))
            lines, bare = lines.where(is_kept), bare.filter(is_kept)
        return lines

    def _problem(self, cells: list[str]) -> str | None:
        layout = self.layout
        lacking = [name for name, indexes in layout.indexes.items() if max(indexes) >= len(cells)]
        if self.wanted.is_ragged:
            lacking = [name for name in lacking if name in self.wanted.stated]
        elif any(cells[layout.width :]):
            return f"the row has {len(cells)} cells where {layout.width} are expected; a value may need quotes"
        if lacking := [
            name for name in lacking if not _is_often_empty(name, layout.indexes) or name in self.wanted.required
        ]:
            return f"the row has {len(cells)} of {layout.width} cells, so {lacking[0]} is missing"
        return None

    def _odd_row(self, row: OddRow) -> dict[str, object] | None:
        if self._others.includes(row.line, row.text, *self._row(row.cells)):
            return None
        problem = "a quote is opened and never closed" if row.has_open_quote else self._problem(row.cells)
        if problem and (row.has_open_quote or len(row.cells) < self._width):
            self.last_short_line = row.line
        is_short = len(row.cells) < self._width and not self.wanted.is_ragged
        found = {"line": row.line, "raw_text": row.text, "damage": problem, "is_short": is_short}
        return found | self.layout.values(row.cells)

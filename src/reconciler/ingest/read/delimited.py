"""Reads delimited text, with or without a header."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read import other_lines
from reconciler.ingest.read.cells import MAX_LINES_IN_A_CELL, OddRow, cells_of, odd_rows, parse, split
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import extremes, in_line_order, joined, simplified, table_of
from reconciler.ingest.read.layout import DELIMITERS, HEADER_WITHIN_LINES, Layout, Wanted, find_layout, usual_width
from reconciler.ingest.read.parquet import Parquet
from reconciler.ingest.read.source import MAX_LINE_BYTES, Lines, Source
from reconciler.settings.reading import EXTRA, Reading

# Spreadsheets leave off a row's empty last cells. A row that lacks any other field is damaged.
_OFTEN_EMPTY = {
    *("account", "lrn", "invoice_id", "description", "destination", "number", "reference", "effective_to"),
    *("quantity", "unit_price", "event_id", "origin", "from_second", "minimum_charge", "maximum_charge"),
    *(
        "held_until",
        "monthly_rent",
        "origin_prefix",
        "time_band",
        "connect_fee",
        "part",
        "notified_on",
        "leg_id",
        "fees",
    ),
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


def _all_start_as_numbers(column: pa.Array) -> bool:
    ends = extremes(column)
    return any(all(re.match(start, end) for end in ends) for start in ("[0-9]", r"\+[0-9]"))


class _Table:
    def __init__(self, layout: Layout, wanted: Wanted, reading: Reading, controls: Controls) -> None:
        self.layout, self.wanted, self.reading, self.controls = layout, wanted, reading, controls
        self.last_short_line = 0
        self._titles: set[str] = set()
        self._width = layout.width
        self._has_spaced_quotes = False
        self._header = [simplified(cell) for cell in layout.header if cell]
        self._indexes = sorted({index for indexes in layout.indexes.values() for index in indexes})
        controls.layout = layout
        if layout.delimiter == ";":
            controls.usual_decimal_comma = None

    def skip_titles(self, opening: list[tuple[int, str]]) -> int:
        """How many lines come before the first record."""
        layout, count = self.layout, 0
        for line, text in opening:
            cells = other_lines.clipped(cells_of(text, layout.delimiter))
            if not self._is_control(line, text, cells):
                if not self._is_title(line, cells):
                    break
                if other_lines.is_total(cells) and line != layout.header_line:
                    self.controls.state_total_row(line, cells, {})
            self._titles.add(text)
            count += 1
        texts = [text for _, text in opening[count : count + 20]]
        self._has_spaced_quotes = layout.delimiter != " " and any(f'{layout.delimiter} "' in text for text in texts)
        if texts:
            self._note_width(texts)
        return count

    def _is_title(self, line: int, cells: list[str]) -> bool:
        layout, values = self.layout, self.layout.values(cells)
        if line == layout.header_line or (line < layout.header_line and self.wanted.outside_rows):
            return True  # with few fields in the rows, a line of the heading can pass for one
        if other_lines.looks_like_record(values, self.wanted.required):
            return False
        if other_lines.is_file_header(cells):
            return True
        if self._may_be_record(cells, values):
            return False
        if other_lines.is_decoration(cells) or layout.header:
            return other_lines.is_decoration(cells) or line < layout.header_line
        # With no header to mark the start, a prefix in its place is enough, or any figure in a nearly full row.
        figures = other_lines.figures(values) if len(cells) >= layout.width and not cells[0].endswith(":") else set()
        is_full = 3 * sum(map(bool, cells)) > 2 * layout.width
        return other_lines.is_title(cells) and not ("prefix" in figures or (is_full and figures))

    def _may_be_record(self, cells: list[str], values: dict[str, str]) -> bool:
        is_wide = 2 * sum(map(bool, cells)) > min(self.layout.width, 8)
        # A spreadsheet's total may sum the phone numbers too.
        return is_wide and other_lines.may_be_record(values) and not re.match(other_lines.BARE_TOTAL, cells[0])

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
            self._width = width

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

        telling = fields[self.wanted.required[0]]
        is_invoice = "amount" in fields
        if not is_invoice and _all_start_as_numbers(telling):
            return regular, table, odd
        is_plain = pc.match_substring_regex(telling, r"^[^a-zA-Z]*\d|\d:\d\d")
        if is_invoice:
            types = fields.get("line_type", telling)
            has_type = pc.match_substring_regex(types, r"(?i)^(usage|rental|surcharge|tax|credit)")
            is_plain = pc.and_(is_plain, has_type)
        if is_plain.true_count < len(regular):
            is_doubtful = pc.invert(pc.fill_null(is_plain, False))
            doubtful = regular.where(is_doubtful).pairs()
            gone = [line for line, text in doubtful if self._is_aside(line, text, cells_of(text, layout.delimiter))]
            table = table.filter(pc.invert(pc.is_in(regular.numbers, pa.array(gone, pa.int32()))))
        return regular, table, odd

    def _without_controls(self, lines: Lines) -> Lines:
        reading = self.reading
        bare = pc.ascii_ltrim(lines.texts, '"')
        for control in filter(None, (reading.header, reading.trailer)):
            found = lines.where(pc.starts_with(bare, control.prefix)).pairs()
            gone = [n for n, text in found if self._is_control(n, text, cells_of(text, self.layout.delimiter))]
            is_kept = pc.invert(pc.is_in(lines.numbers, pa.array(gone, pa.int32())))
            lines, bare = lines.where(is_kept), bare.filter(is_kept)
        return lines

    def _is_control(self, line: int, text: str, cells: list[str]) -> bool:
        for control in filter(None, (self.reading.header, self.reading.trailer)):
            if cells[0] == control.prefix:
                texts = {figure: "".join(cells[int(at) - 1 : int(at)]) for figure, at in control.places().items()}
                self.controls.state_declared(line, control, texts)
                if control is self.reading.trailer:
                    self.controls.trailer_text = text
                return True
        return False

    def _is_aside(self, line: int, text: str, cells: list[str]) -> bool:
        layout, cells = self.layout, other_lines.clipped(cells)
        values = layout.values(cells)
        if other_lines.is_invoice_total(values, cells):
            is_total = True
        elif other_lines.looks_like_record(values, self.wanted.required) or (
            text not in self._titles and self._may_be_record(cells, values)
        ):
            return False
        elif (
            text in self._titles
            or line <= layout.header_line
            or other_lines.is_decoration(cells)
            or (line == layout.header_line + 1 and other_lines.continues_header(cells, layout.header))
        ):
            return True
        else:
            has_callee = re.fullmatch(r"\+?\d{7,}", values.get("callee", ""))
            is_total = other_lines.is_total_label(cells[0]) or (other_lines.is_total(cells) and not has_callee)
        if is_total:
            if not other_lines.is_subtotal(cells):
                self.controls.state_total_row(line, cells, values if len(cells) >= self._width else {})
            return True
        names = [simplified(cell) for cell in cells if cell]
        if names != self._header and len(set(names) & set(self._header)) > max(len(self._header) / 2, 1):
            raise UnreadableFileError(
                f"line {line} is a second header, with other columns than line {layout.header_line}. "
                "Put each table in a separate file."
            )
        return names == self._header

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
        if self._is_aside(row.line, row.text, row.cells):
            return None
        problem = "a quote is opened and never closed" if row.has_open_quote else self._problem(row.cells)
        if problem and (row.has_open_quote or len(row.cells) < self._width):
            self.last_short_line = row.line
        is_short = len(row.cells) < self._width and not self.wanted.is_ragged
        found = {"line": row.line, "raw_text": row.text, "damage": problem, "is_short": is_short}
        return found | self.layout.values(row.cells)

"""Tells records from the other lines of a delimited or fixed-width table: titles, headers, rules and totals."""

import re
from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import (
    AMOUNTS,
    CALL_TIMES,
    DURATIONS,
    PHONE_NUMBERS,
    TIMES,
    column,
    extremes,
    for_each_value,
    simplified,
)
from reconciler.ingest.read.layout import Layout, Wanted
from reconciler.ingest.read.words import as_written, line_type_of
from reconciler.settings.reading import Reading, span

Row = tuple[list[str], dict[str, str]]  # a line's cells, and the text of each field

STARTS_AS_A_FIGURE = r"^[^a-zA-Z]*\d|\d:\d\d"  # as the first required field of a record does

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?!\d)|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})(?!\d)")
_SQL_TYPE = re.compile(r"INTEGER|VARCHAR\(\d+\)|UNIQUEIDENTIFIER")


def clipped(cells: Sequence[str]) -> list[str]:
    """A cell's start shows what it is, and the patterns here would be slow on a very long one."""
    return [cell[:200] for cell in cells]


def _label(cells: Sequence[str]) -> str:
    return next((cell for cell in cells if cell), "")


def _says(cell: str, what: str) -> bool:
    return bool(as_written("other_lines", what).match(cell))


def is_decoration(cells: Sequence[str]) -> bool:
    """Empty cells, a ruled line, a comment, or the row of SQL types that some exports put under the header."""
    filled = [cell for cell in cells if cell]
    return (
        all(re.fullmatch(r"[-=_*+ ]+", cell) for cell in filled)
        or bool(re.match(r"# ?[^\W\d]|# |//", cells[0]))
        or all(_SQL_TYPE.fullmatch(cell) for cell in filled)
        or _says(cells[0], "header")
    )


def _continues_header(cells: Sequence[str], header: Sequence[str]) -> bool:
    """For the row under a header: notes such as (s) or USD, or the lower half of names in merged cells."""
    if not header or len(cells) < 2 or any(re.search(r"\d", cell) for cell in cells if cell not in header):
        return False
    return not cells[0].strip("(")[3:] or cells[0] == header[0]


def is_total(cells: Sequence[str]) -> bool:
    return any(_says(cell, "total") for cell in cells) or _says(_label(cells), "closing")


def is_invoice_total(values: Mapping[str, str], cells: Sequence[str]) -> bool:
    """An invoice's total repeats its number and period, so only its label tells it from a line."""
    label = values.get("line_type") or values.get("description")
    return "amount" in values and any(_says(each, "total") for each in ([label] if label else cells))


def _is_title(cells: Sequence[str]) -> bool:
    """For lines above the first record, where no header marks the start: words, and no phone number or full time."""
    has_data = any(re.fullmatch(r"\+?\d{7,}(\.\d+)?", cell) for cell in cells)
    has_time = any(re.match(r"\d+[-/.]\d+[-/.]\d+[ T]\d+:", cell) for cell in cells)
    is_short = sum(map(bool, cells)) <= 2
    return bool(re.search(r"[^\W\d_]{2}", _label(cells))) and not has_data and (is_short or not has_time)


def _figures(values: Mapping[str, str]) -> set[str]:
    """The fields whose cells start as their sort of value does, whether or not they can be read."""
    undated = {name: value for name, value in values.items() if not _DATE.match(value)}
    return (
        {name for name in (*TIMES, "invoice_id") if re.search(r"\d", values.get(name, ""))}
        | {name for name in (*AMOUNTS, *DURATIONS, "prefix") if re.match(r"\W{0,3}\d", undated.get(name, ""))}
        | {name for name in PHONE_NUMBERS if re.match(r"\W{0,3}(?!000)\d[\dxX*() +.E-]{6}", undated.get(name, ""))}
    )


def may_be_record(values: Mapping[str, str]) -> bool:
    """A number or prefix with another figure beside it. No title or total is allowed to hide such a row."""
    found = _figures(values)
    return len(found) > 1 and bool(found & {*PHONE_NUMBERS, "prefix", "invoice_id"})


def looks_like_record(values: Mapping[str, str], required: Sequence[str]) -> bool:
    key = values.get(required[0], "")
    if required[0] in ("prefix", "number"):
        amounts = [values[name] for name in AMOUNTS if name in values and required[0] == "prefix"]
        is_date = re.fullmatch(r"\d{4}-\d\d-\d\d", key)
        has_amount = not amounts or any(re.fullmatch(r"\W*\d[\d.,]*\W*", amount) for amount in amounts)
        return bool(re.fullmatch(r"[+(]*\d[\d ,;().+-]*", key)) and not is_date and has_amount
    if required[0] in CALL_TIMES and "callee" in values:
        return bool(re.search(r"\d:\d\d|^\d{5}", key) and re.fullmatch(r"[^:]*\d[^:]*|\w+:.*", values["callee"]))
    return bool(re.search(r"\d", key)) and all(values.get(name) for name in required)


def starts_as_records(table: pa.Table, required: Sequence[str]) -> pa.ChunkedArray | None:
    """A quick test, so that only the rows that fail it are looked at singly. None if all rows pass."""
    telling, is_invoice = table[required[0]], "amount" in table.column_names
    ends = extremes(telling)
    if not is_invoice and any(all(re.match(start, end) for end in ends) for start in ("[0-9]", r"\+[0-9]")):
        return None
    has_figure = pc.match_substring_regex(telling, STARTS_AS_A_FIGURE)
    if is_invoice:
        types = column(table, "line_type")
        return pc.and_(
            has_figure, for_each_value(types, lambda name: not is_total([name]) and bool(line_type_of(name)))
        )
    return has_figure


class OtherLines:
    """Finds those of one table, and gives `controls` what they state. Fixed-width lines have a layout of no cells."""

    def __init__(
        self, layout: Layout, wanted: Wanted, reading: Reading, controls: Controls, split: Callable[[int, str], Row]
    ) -> None:
        self.width = layout.width  # of a row whose cells are in their columns
        self._layout, self._wanted, self._reading, self._controls, self._split = (
            layout,
            wanted,
            reading,
            controls,
            split,
        )
        self._titles: set[str] = set()
        self._header = [simplified(cell) for cell in layout.header if cell]

    def count_titles(self, opening: list[tuple[int, str]]) -> int:
        """How many lines come before the first record."""
        for count, (line, text) in enumerate(opening):
            cells, values = self._split(line, text)
            if not self.is_control(line, text, cells):
                if not self._is_title(line, cells, values):
                    return count
                if is_total(cells) and not (self._header and line == self._layout.header_line):
                    self._controls.state_total_row(line, cells, {})
            self._titles.add(text)
        return len(opening)

    def removed_from(self, table: pa.Table, is_record: pa.ChunkedArray | None) -> pa.Table:
        if is_record is None or pc.all(is_record, skip_nulls=False).as_py():
            return table
        doubtful = table.select(["line", "raw_text"]).filter(pc.invert(pc.fill_null(is_record, False)))
        pairs = zip(*doubtful.to_pydict().values(), strict=True)
        gone = [line for line, text in pairs if self.includes(line, text, *self._split(line, text))]
        return table.filter(pc.invert(pc.is_in(table["line"], pa.array(gone, pa.int32()))))

    def is_control(self, line: int, text: str, cells: list[str]) -> bool:
        """Whether it is the header or the trailer that the feed describes."""
        reading, is_fixed = self._reading, self._reading.format == "fixed"
        for control in filter(None, (reading.header, reading.trailer)):
            if text.startswith(control.prefix) if is_fixed else cells[0] == control.prefix:
                parts, places = text if is_fixed else cells, control.places()
                texts = {figure: "".join(parts[slice(*span(place))]).strip() for figure, place in places.items()}
                self._controls.state_declared(line, control, texts)
                if control is reading.trailer:
                    self._controls.trailer_text = text
                return True
        return False

    def _is_title(self, line: int, cells: list[str], values: dict[str, str]) -> bool:
        layout = self._layout
        if layout.header and (line == layout.header_line or (line < layout.header_line and self._wanted.outside_rows)):
            return True  # with few fields in the rows, a line of the heading can pass for one
        if looks_like_record(values, self._wanted.required):
            return False
        if _says(cells[0], "header"):
            return True
        if self._may_be_record(cells, values):
            return False
        if is_decoration(cells) or layout.header_line:
            return is_decoration(cells) or line <= layout.header_line
        # With no header to mark the start, a prefix in its place is enough, or any figure in a nearly full row.
        figures = _figures(values) if len(cells) >= layout.width and not cells[0].endswith(":") else set()
        is_full = 3 * sum(map(bool, cells)) > 2 * layout.width > 0
        return _is_title(cells) and not ("prefix" in figures or (is_full and figures))

    def _may_be_record(self, cells: list[str], values: dict[str, str]) -> bool:
        is_wide = 2 * sum(map(bool, cells)) > min(self._layout.width, 8)
        # A spreadsheet's total may sum the phone numbers too.
        return is_wide and may_be_record(values) and not _says(cells[0], "bare_total")

    def includes(self, line: int, text: str, cells: list[str], values: dict[str, str]) -> bool:
        layout = self._layout
        if self.is_control(line, text, cells):
            return True
        if is_invoice_total(values, cells):
            is_a_total = True
        elif looks_like_record(values, self._wanted.required) or (
            text not in self._titles and self._may_be_record(cells, values)
        ):
            return False
        elif (
            text in self._titles
            or line <= layout.header_line
            or is_decoration(cells)
            or (line == layout.header_line + 1 and _continues_header(cells, layout.header))
        ):
            return True
        else:
            has_callee = re.fullmatch(r"\+?\d{7,}", values.get("callee", ""))
            is_a_total = _says(cells[0], "total") or (is_total(cells) and not has_callee)
        if is_a_total:
            if not any(_says(cell, "subtotal") for cell in (*cells, values.get("description", ""))):
                self._controls.state_total_row(line, cells, values if len(cells) >= self.width else {})
            return True
        names = [simplified(cell) for cell in cells if cell]
        if names != self._header and len(set(names) & set(self._header)) > max(len(self._header) / 2, 1):
            raise UnreadableFileError(
                f"line {line} is a second header, with other columns than line {layout.header_line}. "
                "Put each table in a separate file."
            )
        return names == self._header

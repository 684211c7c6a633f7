"""Reads one delivered file as tables of text fields. `typing` turns those into typed rows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read import other_lines
from reconciler.ingest.read.containers import sources
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.conventions import Conventions
from reconciler.ingest.read.fields import NO_TEXT, rows_not_left_out, text, text_schema, with_columns, with_extra
from reconciler.ingest.read.fills import Fills
from reconciler.ingest.read.formats import read_source
from reconciler.ingest.read.invoices.reader import invoice_table
from reconciler.ingest.read.known import Known
from reconciler.ingest.read.layout import Layout, NoHeaderError
from reconciler.ingest.read.left_out import mark_left_out
from reconciler.ingest.read.pages import Page, as_one_page
from reconciler.ingest.read.prefixes import Prefixes
from reconciler.ingest.read.presets.calls import as_kind
from reconciler.ingest.read.rate_columns import as_delivered, row_for_each_rate
from reconciler.ingest.read.source import Source
from reconciler.records import TARIFF_KINDS
from reconciler.settings.reading import PRESET_FORMATS, Reading

MAX_BAD_ROWS = 100_000

_SHEET_HEIGHTS = (65_536, 1_048_576)


def mostly_bad(rows: int, bad: int) -> str | None:
    """Why a file is refused, if it is. Bad rows are slow to read, and so many would tell a person nothing more."""
    if bad <= MAX_BAD_ROWS or 10 * bad <= 9 * rows:
        return None
    return (
        f"{bad:,} of its first {rows:,} rows cannot be read, and the limit is {MAX_BAD_ROWS:,} or nine in ten. "
        "`reconciler inspect` shows how it reads; correct the feed, or ask for the file again."
    )


class FileReader:
    """`incomplete_reason`, `sequence_number` and `page` are known once `tables` has been read to its end."""

    def __init__(self, path: Path, name: str, reading: Reading, known: Known | None = None) -> None:
        self.path, self.name, self.reading = path, name, reading
        self._known, self._fills = known or Known(), Fills(name, reading)
        self.layout: Layout | None = None  # of the latest table
        self._pages: list[Page] = []
        self.incomplete_reason: str | None = None
        self.sequence_number: int | None = None
        self.source: Source | None = None  # the file, member or sheet that the latest table came from

    @property
    def page(self) -> Page:
        return as_one_page(self._pages)

    def tables(self) -> Iterator[pa.Table]:
        """Chunks of bounded size, in file order. Raises UnreadableFileError, perhaps after some have been given."""
        schema, position = text_schema(self.reading.kind), 1
        for table, conventions in self._read_sources():
            yield _complete(with_extra(table), schema, position, conventions)
            position += table.num_rows

    def _read_sources(self) -> Iterator[tuple[pa.Table, Conventions]]:
        label, has_rows, passed_over = "", False, None
        try:
            if self.reading.is_printed:
                table = invoice_table(self.path, self.name, self.reading)
                yield table, Conventions(self.reading, Controls(), lambda _: iter([table]))
                return
            if self.reading.sheet:
                self._fills.read_cover(sources(self.path, self.reading.model_copy(update={"sheet": None})))
            for source in sources(self.path, self.reading):
                self.source, label = source, source.label
                try:
                    for chunk in self._read(source):
                        has_rows |= self.reading.kind not in TARIFF_KINDS or rows_not_left_out(chunk[0]).num_rows > 0
                        yield chunk
                except NoHeaderError as error:
                    if not source.is_sheet or error.is_near:
                        raise
                    passed_over = passed_over or error  # a cover sheet, or notes
                    if self._goes_on(source) and not self.incomplete_reason:
                        self.incomplete_reason = f"{label} seems to continue the rows, but has no header"
                label = ""
            if passed_over and not has_rows:
                raise passed_over
            if not has_rows and self.reading.kind in (*TARIFF_KINDS, "invoice"):
                raise UnreadableFileError("it has no rows. Ask for the file again.")
        except UnreadableFileError as error:
            raise UnreadableFileError(f"{self.name}{f' ({label})' if label else ''}: {error}") from None

    def _goes_on(self, sheet: Source) -> bool:
        if not (layout := self.layout):
            return False
        rows = [other_lines.clipped(layout.cells(text)) for text in sheet.opening().splitlines()]
        return 2 * sum(other_lines.may_be_record(layout.values(cells)) for cells in rows) > len(rows)

    def _fields(self, source: Source, controls: Controls) -> Iterator[pa.Table]:
        reading = self.reading
        tables = _unless_mostly_bad(read_source(source, reading, controls, self._known), source)
        for table in self._fills.filled(tables, source, controls):
            table = source.with_usual_dates(table)
            table = mark_left_out(as_kind(table, reading) if reading.format in PRESET_FORMATS else table, reading)
            if reading.kind in TARIFF_KINDS and (sheet := source.label.removeprefix("sheet ") or reading.sheet):
                table = with_columns(table, sheet=pa.repeat(text(sheet), table.num_rows))
            yield row_for_each_rate(table, reading)

    def _read(self, source: Source) -> Iterator[tuple[pa.Table, Conventions]]:
        reading, controls = self.reading, Controls()
        read = partial(self._fields, source)
        conventions, prefixes = Conventions(reading, controls, read), Prefixes(reading, controls)
        last_line = 0
        for table in _last_row_checked(read(controls), source):
            table = conventions.apply(table)
            controls.count(as_delivered(table, reading), conventions.decimal_comma)
            last_line = table["line"][-1].as_py()
            is_deck = reading.kind in TARIFF_KINDS and not {"prefix", "origin_prefix"}.isdisjoint(table.column_names)
            yield from ((rows, conventions) for rows in (prefixes.tables(table) if is_deck else [table]))

        self.layout = controls.layout
        self._pages += controls.pages
        reason = controls.cut_short or controls.disagreement(conventions.decimal_comma, conventions.is_hhmmss)
        if source.is_cut_short:
            reason = "the compressed data stops early, so the file is cut short"
        elif reading.trailer and controls.trailer_text is None:
            reason = f"the trailer, a line that starts with {reading.trailer.prefix!r}, is missing"
        elif last_line in _SHEET_HEIGHTS and reading.kind in TARIFF_KINDS:
            reason = f"it stops at line {last_line:,}, the last row of a spreadsheet, so it may be cut short"
        if reason and not self.incomplete_reason:
            self.incomplete_reason = f"{source.label}: {reason}" if source.label else reason
        if self.sequence_number is None:
            self.sequence_number = controls.sequence_number


def _unless_mostly_bad(tables: Iterator[pa.Table], source: Source) -> Iterator[pa.Table]:
    """A line that gives no row at all, such as a ruled one, is as slow as a damaged one."""
    rows = whole = 0
    for table in tables:
        rows += table.num_rows
        whole += table["damage"].null_count if "damage" in table.column_names else table.num_rows
        seen = max(rows, source.lines_given)
        if refusal := mostly_bad(seen, seen - whole):
            raise UnreadableFileError(refusal)
        yield table


def _last_row_checked(tables: Iterator[pa.Table], source: Source) -> Iterator[pa.Table]:
    """The line at which compressed data breaks off may look whole, and yet have lost its last digits."""
    held = None
    for table in tables:
        if table.num_rows:
            if held is not None:
                yield held
            held = table
    if held is not None and source.is_cut_short and source.unended_line:
        is_cut = pc.equal(held["line"], source.unended_line)
        others = held["damage"] if "damage" in held.column_names else NO_TEXT
        held = with_columns(held, damage=pc.if_else(is_cut, text("the file is cut short in this line"), others))
    if held is not None:
        yield held


def _complete(table: pa.Table, schema: pa.Schema, position: int, conventions: Conventions) -> pa.Table:
    count = table.num_rows
    columns = dict(zip(table.column_names, table.columns, strict=True)) | {
        "position": pa.array(np.arange(position, position + count, dtype=np.int32)),
        "decimal_comma": pa.repeat(pa.scalar(conventions.decimal_comma, pa.bool_()), count),
        "day_first": pa.repeat(pa.scalar(conventions.day_first, pa.bool_()), count),
    }
    absent = pa.nulls(count, pa.string())
    columns.setdefault("is_short", pa.nulls(count, pa.bool_()))
    return pa.Table.from_arrays([columns.get(name, absent) for name in schema.names], schema=schema)

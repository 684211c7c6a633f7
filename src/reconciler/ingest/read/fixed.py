"""Reads fixed-width text, with its header and trailer."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read import other_lines
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import AMOUNTS, DURATIONS, NO_TEXT, joined, text
from reconciler.ingest.read.layout import HEADER_WITHIN_LINES, Layout, Wanted
from reconciler.ingest.read.other_lines import OtherLines, Row
from reconciler.ingest.read.source import Lines, Source
from reconciler.settings.reading import Reading, span

_TRAILER = re.compile(r"(T|TRL|TRAILER|TR|EOF|END|FTR|F|Z|9+)(?![a-z])")


def read_fixed(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    page, rows = _Page(reading, controls), 0
    for lines in source.lines():
        yield (table := page.rows(lines))
        rows += table.num_rows
    if source.unended_line in page.short_lines:
        controls.cut_short = f"the file ends in the middle of line {source.unended_line}"
    if page.first_record_line is None and source.lines_given - rows > 5:
        raise UnreadableFileError("no line is a record. Check the feed's `record_prefix` and `columns`.")


class _Page:
    def __init__(self, reading: Reading, controls: Controls) -> None:
        self.reading, self.controls, self.wanted = reading, controls, Wanted.of(reading)
        self.spans = {name: [span(place) for place in places] for name, places in reading.places().items()}
        self.first_record_line: int | None = None
        self.short_lines: list[int] = []  # the last, if any
        self._others: OtherLines | None = None
        self._has_header = False
        self._least_length: int | None = None

    def rows(self, lines: Lines) -> pa.Table:
        reading, prefix = self.reading, self.reading.record_prefix
        is_ascii = pc.string_is_ascii(lines.texts).false_count == 0

        def cut(start: int, stop: int) -> pa.Array:
            if is_ascii:
                return pc.binary_slice(lines.texts.view(pa.binary()), start, stop).view(pa.string())
            return pc.utf8_slice_codeunits(lines.texts, start, stop)

        fields = {name: joined([cut(*bounds) for bounds in spans]) for name, spans in self.spans.items()}
        if prefix:
            is_record = pc.starts_with(lines.texts, prefix)
        else:
            is_record = pc.match_substring_regex(fields[self.wanted.required[0]], other_lines.STARTS_AS_A_FIGURE)
            for control in filter(None, (reading.header, reading.trailer)):
                is_record = pc.and_not(is_record, pc.starts_with(lines.texts, control.prefix))
        if self.first_record_line is None and is_record.true_count:
            self.first_record_line = lines.numbers.filter(is_record)[0].as_py()

        is_short = pc.and_(is_record, self._is_short(lines, is_record))
        problem = pc.if_else(is_short, text(f"the line stops short of its {self._least_length} characters"), NO_TEXT)
        if prefix:
            problem = pc.if_else(is_record, problem, text(f"the line does not start with {prefix!r}"))
        else:  # a short line may be a trailer, and an invoice's total can look like any other line
            is_record = pc.and_not(is_record, pc.or_(is_short, reading.kind == "invoice"))
        table = pa.table({"line": lines.numbers, "raw_text": lines.texts, "damage": problem} | fields)
        titles = 0
        if self._others is None:
            above = [pair for pair in lines.slice(0, HEADER_WITHIN_LINES).pairs() if self._is_above_records(pair[0])]
            # A prefix marks the start of the records, as a header does in a delimited table.
            layout = Layout("", 0, {}, header_line=above[-1][0] if above and prefix else 0)
            self._others = OtherLines(layout, self.wanted, reading, self.controls, self._split)
            titles = self._others.count_titles(above)
        table = self._others.removed_from(table[titles:], is_record[titles:])
        if is_short.true_count:
            self.short_lines = pc.filter(table["line"], pc.is_valid(table["damage"])).to_pylist()[-1:]
        return table

    def _is_above_records(self, line: int) -> bool:
        return self.first_record_line is None or line < self.first_record_line

    def _is_short(self, lines: Lines, is_record: pa.Array) -> pa.Array:
        """Editors drop trailing spaces, so a line is short only if it stops in a figure that other lines fill."""
        lengths = pc.utf8_length(lines.texts)
        if self._least_length is None and is_record.true_count:
            sample = lines.texts.filter(is_record)[:20].to_pylist()
            figures = [spans[-1] for name, spans in self.spans.items() if name in AMOUNTS + DURATIONS]
            filled = [
                stop for _, stop in figures if 2 * sum(bool(t[stop - 1 : stop].strip()) for t in sample) >= len(sample)
            ]
            self._least_length = max(filled + [start + 1 for start, _ in figures], default=0)
        return pc.less(lengths, pa.scalar(self._least_length or 0, pa.int32()))

    def _split(self, line: int, written: str) -> Row:
        """A header or a trailer has no gap after its letter. It is given as a delimited file would have it."""
        values = {name: " ".join(written[a:b].strip() for a, b in spans) for name, spans in self.spans.items()}
        cells = other_lines.clipped(re.split(r"\s{2,}", written.strip()))
        may_be_record = other_lines.looks_like_record(values, self.wanted.required) or other_lines.may_be_record(values)
        if (may_be_record and not self.reading.record_prefix) or other_lines.is_invoice_total(values, cells):
            return cells, values
        if written.startswith("H") and (self._has_header or self._is_above_records(line)):
            self._has_header = True
            return ["H"], {}
        if _TRAILER.match(written):
            if line <= (self.first_record_line or 1):
                return cells, {}
            self.controls.trailer_text = written
            # A lone number is the count, unless it is as large as a date.
            return ["T", *re.findall(r"^[A-Z]+ *0*(\d{1,7}) *$", written)], {}
        return cells, values

"""Takes chosen records out of a kept original, and nothing of the records around them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.containers import sources
from reconciler.ingest.read.files import FileReader
from reconciler.ingest.read.known import Known
from reconciler.ingest.read.layout import HEADER_WITHIN_LINES, Wanted, find_layout
from reconciler.ingest.read.source import Source
from reconciler.settings.reading import DOCUMENT_FORMATS, TABLE_FORMATS, Reading


@dataclass(frozen=True)
class Excerpt:
    member: str  # of a zip archive or workbook that has several
    line: int
    text: str
    position: int | None  # of the record in its batch. None for the header
    ids: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()


def excerpts(original: Path, name: str, reading: Reading, known: Known, positions: set[int]) -> list[Excerpt]:
    """Records are picked by position, because a line's number recurs in each member of an archive."""
    by_member = defaultdict(list)
    for record in _records(FileReader(original, name, reading, known), positions):
        by_member[record.member].append(record)
    if reading.format in DOCUMENT_FORMATS:  # one line of these can hold many records
        return [record for records in by_member.values() for record in records]
    return [
        excerpt
        for source in sources(original, reading)
        if source.label in by_member
        for excerpt in _as_written(source, reading, by_member.pop(source.label))
    ] + [record for records in by_member.values() for record in records]


def _records(reader: FileReader, positions: set[int]) -> Iterator[Excerpt]:
    wanted, last = pa.array(sorted(positions), pa.int32()), max(positions)
    for table in reader.tables():
        for row in table.filter(pc.is_in(table["position"], wanted)).to_pylist():
            ids = frozenset(filter(None, (row.get("call_id"), row.get("record_id"))))
            numbers = frozenset(filter(None, (row["caller"], row["callee"])))
            member = reader.source.label if reader.source else ""
            yield Excerpt(member, row["line"], row["raw_text"], row["position"], ids, numbers)
        if table.num_rows and table["position"][-1].as_py() >= last:
            return


def _as_written(source: Source, reading: Reading, records: list[Excerpt]) -> list[Excerpt]:
    """Adds the header and a call's BYE, and puts back the spaces that the reader drops before quotes."""
    found = {record.line: record for record in records}
    calls = {call_id: record for record in records for call_id in record.ids if reading.format == "kamailio_acc"}
    wanted = pa.array(list(found), pa.int32())
    opening: list[tuple[int, str]] = []
    for lines in source.lines():
        opening += lines.slice(0, HEADER_WITHIN_LINES - len(opening)).pairs()
        for line, text in lines.where(pc.is_in(lines.numbers, wanted)).pairs():
            if text.replace(" ", "") == found[line].text.replace(" ", ""):
                found[line] = replace(found[line], text=text)
        for line, text in lines.where(pc.match_substring(lines.texts, "BYE")).pairs() if calls else []:
            cells = re.split(r'[|,;\t"\s]+', text)
            if "BYE" in cells[:3] and (call_id := next((cell for cell in cells if cell in calls), None)):
                found.setdefault(line, replace(calls[call_id], line=line, text=text))
    if reading.format in TABLE_FORMATS:
        wanted_fields = Wanted.of(reading)
        layout = find_layout(opening, replace(wanted_fields, delimiter=None) if source.is_sheet else wanted_fields)
        # A first row that was taken for a header could be somebody's call.
        if layout.header and not re.search(r"\d{4}", text := dict(opening)[layout.header_line]):
            found.setdefault(layout.header_line, Excerpt(source.label, layout.header_line, text, None))
    # A row with two trunks is two records.
    others = [
        replace(each, text=found[each.line].text) for each in records if each.position != found[each.line].position
    ]
    return sorted([*others, *found.values()], key=lambda excerpt: excerpt.line)

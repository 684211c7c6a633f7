"""Takes a sample of a file's rows as columns, without knowing what they hold."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from reconciler.ingest.read import other_lines
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.containers import refuse_markup
from reconciler.ingest.read.fields import simplified
from reconciler.ingest.read.json_records import as_text, decoded, is_document, leaves, lists_in, objects_in
from reconciler.ingest.read.key_values import pairs_in
from reconciler.ingest.read.layout import HEADER_WITHIN_LINES, likely_delimiter, usual_width
from reconciler.ingest.read.parquet import Parquet
from reconciler.ingest.read.source import Source
from reconciler.ingest.recognise.columns import Column
from reconciler.ingest.recognise.fixed_width import fixed_columns
from reconciler.ingest.recognise.vocabulary import Vocabulary

MOST_COLUMNS = 500

Row = TypeVar("Row")


@dataclass
class Table:
    keys: dict[str, Any]  # of a feed that reads it
    columns: list[Column]
    above: list[list[str]] = field(default_factory=list)  # the cells of the lines before it
    start: list[list[str]] = field(default_factory=list)  # of its first lines, in case it is a cover sheet
    label: str = ""  # of its sheet or member

    @property
    def layout(self) -> tuple[object, ...]:
        """The same for the files of one feed. Records may leave out their empty keys."""
        return self.keys["format"], *(simplified(column.name) or column.place for column in self.columns)

    @property
    def height(self) -> int:
        return len(self.columns[0].texts) if self.columns else 0

    def joined_by(self, others: Sequence["Table"]) -> "Table":
        """With the rows of other files of its layout."""
        others = [other for other in others if self.keys["format"] != "fixed" or other.layout == self.layout]
        columns = [
            Column(column.place, column.name, column.texts + [text for other in others for text in other.texts(column)])
            for column in self.columns
        ]
        return replace(self, columns=columns)

    def texts(self, like: Column) -> list[str]:
        found = (
            column.texts for column in self.columns if simplified(str(column.place)) == simplified(str(like.place))
        )
        return next(found, [""] * self.height)[:100]

    def only(self, is_kept: list[bool]) -> "Table":
        def kept(column: Column) -> Column:
            rows = [at for at, keeps in enumerate(is_kept) if keeps]
            return Column(column.place, column.name, [column.texts[n] for n in rows], [column.values[n] for n in rows])

        return replace(self, columns=[kept(column) for column in self.columns])


def tables_in(source: Source, vocabulary: Vocabulary) -> list[Table]:
    """Several where a JSON document has several lists."""
    refuse_markup(source)
    if source.is_text and source.opening().startswith(("{", "[")):
        return _json_tables(source)
    lines = next(source.lines(), None)
    texts = _spread(lines.texts.to_pylist()) if lines else [""]
    if source.is_text and 2 * sum(len(re.findall(r"(?:^|[,;|\s])\w+=", text)) > 2 for text in texts) > len(texts):
        pairs = [pairs_in(text) for text in texts]
        if 2 * sum(key.isdigit() for keys in pairs for key in keys) < sum(map(len, pairs)):
            return [_keyed("key_value", pairs)]
    delimiter = likely_delimiter(texts)
    width = usual_width(texts, delimiter)
    if source.is_text and (width == 1 or 2 * sum(delimiter in text for text in texts) < len(texts)):
        prefix, columns = fixed_columns([text[:2000] for text in texts if text] or [" "])
        if len(columns) > 2:
            return [Table({"format": "fixed"} | ({"record_prefix": prefix} if prefix else {}), columns)]
    form = "csv" if source.is_text else "xlsx" if source.is_sheet else "parquet"
    rows = [other_lines.clipped(cells_of(text, delimiter)[:MOST_COLUMNS]) for text in texts]
    width = min(width, MOST_COLUMNS)
    at = 0 if isinstance(source, Parquet) else _header_row(rows, width, vocabulary)
    return [replace(_delimited(rows, at, width), keys={"format": form}, start=rows[:50], label=source.label)]


def _spread(rows: list[Row]) -> list[Row]:
    """The first rows and some from further on, since a sorted deck's first rows are much alike."""
    rest = rows[HEADER_WITHIN_LINES:]
    return rows[:HEADER_WITHIN_LINES] + rest[:: len(rest) // 200 + 1]


def _is_figure(cell: str) -> bool:
    return bool(re.fullmatch(r"[\W\d]*\d[\W\dTZ]*", cell))


def _header_row(rows: list[list[str]], width: int, vocabulary: Vocabulary) -> int | None:
    """Of the lines of words above the figures, the one with the most familiar names, or else the last."""
    fullest = sorted(sum(map(bool, cells)) for cells in rows)[len(rows) * 3 // 4]
    candidates: list[tuple[int, int]] = []
    figure_rows = 0
    for at, cells in enumerate(rows[:HEADER_WITHIN_LINES]):
        filled = [cell for cell in cells if cell]
        known = sum(map(vocabulary.is_known, filled)) if 3 * sum(map(_is_figure, filled)) <= len(filled) else 0
        is_wide = 2 * len(filled) > min(fullest, width)
        if any(map(_is_figure, filled)) and 2 * known <= len(filled):
            figure_rows += is_wide and not filled[0].endswith(":")
            if figure_rows > (2 if candidates else 20):
                break
        elif is_wide and (known > 1 or not (figure_rows or other_lines.is_decoration(cells))):
            candidates.append((known, at))
    return max(candidates)[1] if candidates else None


def _delimited(rows: list[list[str]], header_at: int | None, width: int) -> Table:
    header = rows[header_at] if header_at is not None else []
    width, start = max(width, len(header)), 0 if header_at is None else header_at + 1
    fullest = sorted(sum(map(bool, cells)) for cells in rows[start:] or [[]])[len(rows[start:]) * 3 // 4]

    def is_record(cells: list[str]) -> bool:
        is_aside = cells[0].endswith(":") or other_lines.is_decoration(cells) or other_lines.is_total(cells[:1])
        filled = sum(map(bool, cells))
        return (
            any(map(_is_figure, cells)) and 2 * filled > fullest and not (is_aside and (filled < fullest or width < 4))
        )

    records = [cells + [""] * width for cells in rows[start:] if is_record(cells)]
    names = [*header, *[""] * width][:width]
    simple = [simplified(name) for name in names]
    columns = [
        Column(name if name and simple.count(simple[at]) == 1 else at + 1, name, [cells[at] for cells in records])
        for at, name in enumerate(names)
    ]
    first = next((at for at, cells in enumerate(rows) if is_record(cells)), len(rows))
    return Table({}, columns if records or header else [], rows[: first if header_at is None else header_at])


def _keyed(form: str, records: Sequence[Mapping[str, str]]) -> Table:
    names = list(dict.fromkeys(name for record in records for name in record))[:MOST_COLUMNS]
    columns = [Column(name, name, [record.get(name, "")[:200] for record in records]) for name in names]
    for column in columns:
        if form == "key_value" and column.name.isdigit():
            column.place, column.name = int(column.name), ""
    return Table({"format": form}, columns)


def _json_tables(source: Source) -> list[Table]:
    """The records are the outermost objects, or those of any list in them."""
    if is_document(source.opening(), lambda _: True):
        values = [value for _, _, value in objects_in(source.whole_text(), lambda _: True)]
    else:
        values = [decoded(text) for text in _spread(next(source.lines()).texts.to_pylist())]
    lists: dict[tuple[str, ...], list[object]] = {(): _spread(values)}
    for path, items in (found for value in lists[()][:50] for found in lists_in(value, ("",))):
        lists.setdefault(path, []).extend(items)
    objects = [[item for item in _spread(items) if isinstance(item, dict)] for items in lists.values()]
    flat = [
        [{".".join(k): as_text(v) for k, v in leaves(item).items()} for item in items] for items in objects if items
    ]
    return [_keyed("jsonl", records) for records in flat[:10]]

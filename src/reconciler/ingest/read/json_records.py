"""Reads JSON: one object a line, or a document that holds a list of objects. Numbers stay as written."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice, repeat
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import joined, simplified, table_of, text
from reconciler.ingest.read.layout import Wanted
from reconciler.ingest.read.pages import Page, page_of
from reconciler.ingest.read.source import Lines, Source
from reconciler.settings.reading import EXTRA, Reading

KeyPath = tuple[str, ...]
IsRecord = Callable[[dict[str, Any]], bool]  # tells a record that has a list in it from a page of records


class _Number(str):
    """A JSON number, as its text."""


_number = lru_cache(maxsize=4096)(_Number)  # a document is held whole, and most of its numbers repeat
_DECODER = json.JSONDecoder(parse_float=_number, parse_int=_number, parse_constant=lambda _: None, strict=False)
_GAP = re.compile(r"[\s,:]*")
_LIST_IN_OBJECT = re.compile(r'"\s*:\s*\[')
_USUAL_KEY = re.compile("calls|cdrs?|records|data|items|results|rows|rates|lines|numbers|value")
_DEEPEST = 8
_EXACT = pa.decimal128(38, 24)


def read_json(source: Source, reading: Reading, controls: Controls, wanted: Wanted | None = None) -> Iterator[pa.Table]:
    keys = Keys(wanted or Wanted.of(reading))
    if is_document(source.opening(), keys.is_record):
        found = objects_in(source.whole_text(), keys.is_record, controls.pages)
        while batch := list(islice(found, 10_000)):
            yield table_of([keys.row(*entry) for entry in batch])
    else:
        for lines in source.lines():
            yield from keys.tables(lines)
        if source.unended_line and source.unended_line == keys.last_broken_line:
            controls.cut_short = f"the file ends in the middle of line {source.unended_line}"
    keys.refuse_misspelt()


def is_document(opening: str, is_record: IsRecord) -> bool:
    """Whether records must be looked for inside the text, and not one to a line."""
    lines = opening.splitlines()[:3] or [""]
    if lines[0].rstrip().endswith("[") or lines[0].startswith("["):
        return True
    first = decoded(lines[0])
    if _LIST_IN_OBJECT.search(lines[0]) and not (isinstance(first, dict) and is_record(first)):
        return len(lines) == 1 or _is_page(first, is_record)
    return lines[0].startswith("{") and not any(line.startswith("{") and line.rstrip()[-1] == "}" for line in lines)


def objects_in(
    document: str, is_record: IsRecord, pages: list[Page] | None = None
) -> Iterator[tuple[int, str, object]]:
    """The line, text and value of each record in a run of objects, lists of objects or pages. Adds to `pages`."""
    line, counted, at = 1, 0, _after_gap(document, 0)
    while at < len(document):
        try:
            value, end = _DECODER.raw_decode(document, at)
        except (json.JSONDecodeError, RecursionError) as error:
            where = f"line {error.lineno}: {error.msg}" if isinstance(error, json.JSONDecodeError) else "too deep"
            raise UnreadableFileError(f"it is not valid JSON, or is cut short ({where}). Ask for it again.") from None
        if pages is not None:
            outermost = value if isinstance(value, list) else [value]
            pages += [page_of(leaves(each)) for each in outermost if _is_page(each, is_record)]
        for start, stop, record in _records(document, at, end, value, is_record):
            line, counted = line + document.count("\n", counted, start), start
            yield line, document[start:stop], record
        at = _after_gap(document, end)


def lists_in(value: object, above: KeyPath = ()) -> Iterator[tuple[KeyPath, list[Any]]]:
    """Every list inside a value, with the keys that lead to it."""
    if isinstance(value, list):
        yield above, value
    if isinstance(value, list | dict) and len(above) < _DEEPEST:
        for key, inner in value.items() if isinstance(value, dict) else zip(repeat(""), value):
            if isinstance(inner, list | dict):
                yield from lists_in(inner, (*above, key))


def _holds_records(value: object, is_record: IsRecord) -> bool:
    return any(isinstance(item, dict) and is_record(item) for _, items in lists_in(value) for item in items)


def _is_page(value: object, is_record: IsRecord) -> bool:
    """A page's records may be under any key. One with none is known by its usual keys, or by having only lists."""
    if not isinstance(value, dict) or is_record(value):
        return False
    lists = [path for path, _ in lists_in(value)]
    is_usual = any(_USUAL_KEY.fullmatch(path[-1]) for path in lists)
    return is_usual or 0 < len(leaves(value)) <= len(lists) or _holds_records(value, is_record)


def _records(
    document: str, start: int, end: int, value: object, is_record: IsRecord, depth: int = 0
) -> Iterator[tuple[int, int, object]]:
    """Whatever shares a list with records is given too, so that a damaged one is rejected and not lost."""
    if depth > _DEEPEST or not (isinstance(value, list) or _is_page(value, is_record)):
        yield start, end, value
        return
    wanted: Collection[str] = ()
    if isinstance(value, dict):
        # Where no list has records, the longest shows what keys there are instead.
        longest = max(lists_in(value), key=lambda found: len(found[1]))[0][:1]
        wanted = [key for key, inner in value.items() if _holds_records(inner, is_record)] or longest
    at = _after_gap(document, start + 1)
    while at < end - 1:
        key = None
        if isinstance(value, dict):
            key, at = _DECODER.raw_decode(document, at)
            at = _after_gap(document, at)
        inner, stop = _DECODER.raw_decode(document, at)
        if key is None or key in wanted:
            yield from _records(document, at, stop, inner, is_record, depth + 1)
        at = _after_gap(document, stop)


def _after_gap(document: str, at: int) -> int:
    return _GAP.match(document, at).end()  # type: ignore[union-attr]


def decoded(line: str) -> object:
    try:
        return _DECODER.decode(line.rstrip(", \t"))
    except (json.JSONDecodeError, RecursionError):
        return None


def leaves(record: dict[str, Any], above: KeyPath = ()) -> dict[KeyPath, object]:
    found: dict[KeyPath, object] = {}
    for key, value in record.items():
        if isinstance(value, dict) and len(above) < _DEEPEST:
            found |= leaves(value, (*above, key))
        else:
            found[*above, key] = value
    return found


def as_text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(item for item in value if isinstance(item, str))
    written = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return written.strip().encode(errors="replace").decode()


class Keys:
    """Finds each field's keys, ignoring case and punctuation. `a.b` is the key b inside a."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted
        self.last_broken_line = 0
        taken = {simplified(str(place)) for places in wanted.stated.values() for place in places}
        own = {name: places[:1] for name, places in wanted.optional.items() if simplified(str(places[0])) not in taken}
        own |= {name: [name] for name in wanted.required}
        self._places = {name: [str(place) for place in places] for name, places in (own | dict(wanted.stated)).items()}
        self._seen: dict[str, KeyPath] = {}

    def _note(self, record: dict[str, Any]) -> dict[str, object]:
        values = {}
        for path, value in leaves(record).items():
            name = simplified(".".join(path))
            values[name] = value
            if len(self._seen) < 10_000:
                self._seen[name] = path
        return values

    def is_record(self, record: dict[str, Any]) -> bool:
        names = {simplified(".".join(path)) for path in leaves(record)}
        return all(simplified(self._places[name][0]) in names for name in self.wanted.required)

    def row(self, line: int, raw_text: str, record: object) -> dict[str, object]:
        if not isinstance(record, dict):
            self.last_broken_line = line
            return {"line": line, "raw_text": raw_text, "damage": "the line is not a JSON object"}
        values = self._note(record)
        found = {
            name: " ".join(as_text(values.get(simplified(place))) for place in places).strip()
            for name, places in self._places.items()
        }
        damage = None if any(found.values()) else "it has none of the feed's keys"
        return {"line": line, "raw_text": raw_text, "damage": damage} | found

    def tables(self, lines: Lines) -> Iterator[pa.Table]:
        if (table := self._all_at_once(lines)) is not None:
            yield table
        elif len(lines) > 500:
            for start in range(0, len(lines), 500):
                yield from self.tables(lines.slice(start, 500))
        else:
            yield table_of([self.row(line, raw, decoded(raw)) for line, raw in lines.pairs()])

    def _all_at_once(self, lines: Lines) -> pa.Table | None:
        """Arrow must be told each key's spelling and type, so a few lines are read singly first."""
        types: dict[str, pa.DataType] = {}
        for at in {*range(0, len(lines), len(lines) // 8 + 1), len(lines) - 1}:
            record = decoded(lines.texts[at].as_py())
            for name, value in self._note(record).items() if isinstance(record, dict) else ():
                if isinstance(value, _Number) and types.get(name) != _EXACT:
                    types[name] = pa.int64() if value.lstrip("-").isdigit() else _EXACT
        names = {place: simplified(place) for places in self._places.values() for place in places}
        paths = {place: self._seen.get(name, tuple(place.split("."))) for place, name in names.items()}
        leaf_types = {paths[place]: types.get(name, pa.string()) for place, name in names.items()}
        options = arrow_json.ParseOptions(pa.schema(_nested(leaf_types)), unexpected_field_behavior="ignore")
        try:
            parsed = arrow_json.read_json(
                pa.BufferReader(lines.as_bytes()),
                arrow_json.ReadOptions(use_threads=False, block_size=1 << 26),
                options,
            )
        except pa.ArrowException:
            return None
        if parsed.num_rows != len(lines) or pc.starts_with(lines.texts, "{").false_count:
            return None
        columns = {place: _as_texts(parsed, path) for place, path in paths.items()}
        fields = {name: joined([columns[place] for place in places]) for name, places in self._places.items()}
        if any(fields[name].null_count for name in self.wanted.required):
            return None  # some line may spell its keys another way
        self._seen |= {names[place]: paths[place] for place in paths if columns[place].null_count < len(lines)}
        return pa.table({"line": lines.numbers, "raw_text": lines.texts} | fields)

    def refuse_misspelt(self) -> None:
        """Writers leave out empty values, so an absent key is a mistake only if it is needed or has a near twin."""
        wanted = self.wanted
        used = {simplified(place) for places in self._places.values() for place in places}
        spare = [".".join(path) for name, path in self._seen.items() if name not in used]
        for name in (*wanted.required, *wanted.stated) if self._seen else ():
            for place in (place for place in self._places[name] if simplified(place) not in self._seen):
                close = get_close_matches(place, spare, n=1, cutoff=0.8)
                if (close and not name.startswith(EXTRA)) or name in wanted.required or name == "charge":
                    known = ", ".join(".".join(path) for path in self._seen.values())[:400]
                    hint = f" Is {close[0]!r} meant?" if close else ""
                    raise UnreadableFileError(
                        f"no record has the key {place!r}; they have {known}.{hint} Correct the feed's `columns`."
                    )


def _nested(types: dict[KeyPath, pa.DataType]) -> list[tuple[str, pa.DataType]]:
    fields = []
    for key in dict.fromkeys(path[0] for path in types):
        inner = {path[1:]: kind for path, kind in types.items() if path[0] == key and path[1:]}
        fields.append((key, pa.struct(_nested(inner)) if inner else types[key,]))
    return fields


def _as_texts(table: pa.Table, path: KeyPath) -> pa.Array:
    column = table[path[0]].combine_chunks()
    if path[1:]:
        column = pc.struct_field(column, list(path[1:]))
    if pa.types.is_struct(column.type):
        return pa.nulls(len(column), pa.string())
    written = column.cast(pa.string())
    if column.type != _EXACT:
        return written
    # Arrow pads decimals with zeros, and writes those under a millionth with an exponent.
    has_exponent = pc.match_substring(written, "E")
    plain = pc.if_else(has_exponent, written, pc.ascii_rtrim(pc.ascii_rtrim(written, "0"), "."))
    return pc.if_else(pc.starts_with(written, "0E"), text("0"), plain)

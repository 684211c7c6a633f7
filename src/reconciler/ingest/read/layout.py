"""Works out which cell of a row holds which field, from the feed's `columns` and the file's header."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.fields import RATES, simplified
from reconciler.ingest.read.words import patterns
from reconciler.records import TARIFF_KINDS
from reconciler.settings.reading import BAND, EXTRA, FIELDS, Place, Reading

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 200

_PERIOD = {"period_start", "period_end"}


class NoHeaderError(UnreadableFileError):
    """The feed's header is not in the text. `is_near` says that some other table with a like column is."""

    def __init__(self, message: str, is_near: bool = False) -> None:
        super().__init__(message)
        self.is_near = is_near


@dataclass(frozen=True)
class Wanted:
    """The fields to find. The first required one has a digit in every record."""

    stated: Mapping[str, Sequence[Place]]
    optional: Mapping[str, Sequence[Place]]  # the first of these that the file has
    required: Sequence[str]
    is_ragged: bool = False  # rows may differ in width
    delimiter: str | None = None
    outside_rows: Collection[str] = ()
    has_code_list: bool = False  # so a deck may have destinations and no prefixes

    @classmethod
    def of(cls, reading: Reading) -> "Wanted":
        own_names = {name: [name] for name in FIELDS[reading.kind] if name not in reading.columns}
        if reading.kind in TARIFF_KINDS and "status" in own_names:
            own_names |= {f"status {n}": [name] for n, name in enumerate(patterns("status_columns"), 2)}
        required, outside = reading.required_in_rows(), reading.outside_rows()
        return cls(reading.places(), own_names, required, False, reading.delimiter, outside, reading.has_code_list)

    def given(self, indexes: Collection[str]) -> "Wanted":
        """In a deck with destinations and no prefixes, a record is known by its rate. An invoice may lack a period."""
        if "issued_on" in indexes and _PERIOD.isdisjoint({*indexes, *self.stated}):
            return replace(self, required=[name for name in self.required if name not in _PERIOD])
        if not self.has_code_list or "prefix" in indexes or "destination" not in indexes:
            return self
        required = [*_rates_among(indexes)[:1], "destination"]
        return replace(self, required=required, outside_rows={*self.outside_rows, "prefix"})

    def names(self) -> set[str]:
        """Those that mark a header. A column of comments may be on any sheet."""
        places = [*self.stated.values(), *(group for name, group in self.optional.items() if " " not in name)]
        return {simplified(place) for group in places for place in group if isinstance(place, str)}

    def needs_header(self) -> bool:
        is_named = any(isinstance(place, str) for places in self.stated.values() for place in places)
        return is_named or any(name not in self.stated for name in self.given(self.stated).required)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    width: int
    indexes: dict[str, list[int]]
    header: list[str] = field(default_factory=list)
    header_line: int = 0

    def cells(self, text: str) -> list[str]:
        return cells_of(text, self.delimiter)

    def values(self, cells: list[str]) -> dict[str, str]:
        return {
            name: " ".join(cells[index] for index in indexes if index < len(cells)).strip()
            for name, indexes in self.indexes.items()
        }


def _rates_among(names: Collection[str]) -> list[str]:
    return [name for name in names if name in RATES or name.startswith(BAND)]


def likely_delimiter(texts: Sequence[str]) -> str:
    """The one that splits most lines alike. Commas lose a tie, since they are also decimal marks."""

    def evenness(delimiter: str) -> tuple[int, bool]:
        widths = Counter(len(cells_of(text, delimiter)) for text in texts if delimiter in text)
        width, count = widths.most_common(1)[0] if widths else (1, 0)
        return count**2 * (width - 1), delimiter != "," and width > 1

    return max(DELIMITERS, key=evenness)


def usual_width(texts: Sequence[str], delimiter: str) -> int:
    widths = Counter(len(cells) for text in texts if any(cells := cells_of(text, delimiter)))
    return max(widths, key=lambda width: (width > 1, widths[width], width), default=1)


def find_layout(opening: list[tuple[int, str]], wanted: Wanted) -> Layout:
    """`opening` is the first lines of the file, with their numbers."""
    texts = [text for _, text in opening]
    if not wanted.needs_header():
        delimiter = wanted.delimiter or likely_delimiter(texts[:20] + texts[20:][-10:])
        first = cells_of(texts[0], delimiter)
        header = [] if any(re.match(r"[+-]?\d", cell) for cell in first) else first
        width = usual_width(texts[:20] + texts[20:][-10:], delimiter)
        return Layout(delimiter, width, _indexes(header if len(header) == width else [], wanted)[0])

    names = wanted.names()
    best: tuple[int, int, list[str], list[str]] = (0, 0, [], [])
    for at, (line, text) in enumerate(opening):
        found: list[tuple[int, Layout]] = []
        for delimiter in wanted.delimiter or [mark for mark in DELIMITERS if mark in text] or ",":
            header = cells_of(text, delimiter)
            if matches := len(names.intersection(map(simplified, header))):
                indexes, missing = _indexes(header, wanted)
                if not missing:
                    found.append((matches, Layout(delimiter, len(header), indexes, header, line)))
                elif matches > best[0]:
                    best = (matches, line, header, missing)
        if found:
            layout = max(found, key=lambda pair: pair[0])[1]
            _refuse_twin_columns(layout, wanted, texts[at + 1 :])
            return layout
    raise _no_header(best[1:], texts, wanted)


def index_of(place: Place, header: list[str]) -> int | None:
    if isinstance(place, int):
        return place - 1
    if place in header:
        return header.index(place)
    return next((index for index, name in enumerate(header) if simplified(name) == simplified(place)), None)


def _indexes(header: list[str], wanted: Wanted) -> tuple[dict[str, list[int]], list[str]]:
    """Each field's cells, and the needed names that the header lacks."""
    indexes, missing = {}, []
    for name, places in wanted.stated.items():
        found = [index_of(place, header) for place in places]
        if name.startswith(EXTRA) and None in found:
            continue  # older files may not have it
        missing += [str(place) for place, index in zip(places, found, strict=True) if index is None]
        indexes[name] = [index for index in found if index is not None]
    taken = {index for name, group in indexes.items() if not name.startswith(EXTRA) for index in group}
    for name, places in wanted.optional.items():
        # A column that the feed gives to one field is not also taken for the field whose name it bears.
        free = [at for place in places if (at := index_of(place, header)) is not None and at not in taken]
        if free and name not in indexes:
            indexes[name] = free[:1]
    missing += [name for name in wanted.given(indexes).required if name not in indexes]
    if list(wanted.required) == ["prefix"] and not _rates_among([*indexes, *wanted.outside_rows]):
        missing.append("rate")
    return indexes, missing


def _refuse_twin_columns(layout: Layout, wanted: Wanted, texts: list[str]) -> None:
    if len(set(layout.header)) == len(layout.header):
        return
    rows = [cells for text in texts if len(cells := cells_of(text, layout.delimiter)) == layout.width]
    for name, indexes in layout.indexes.items():
        if name.startswith("status") and "prefix" in layout.indexes and name not in wanted.stated:
            continue  # a deck may have one for the code and one for the rate
        for index, place in zip(indexes, wanted.stated.get(name, [name]), strict=False):
            twins = [at for at, cell in enumerate(layout.header) if [cell] == layout.header[index : index + 1]]
            if isinstance(place, str) and any(len({row[at] for at in twins}) > 1 for row in rows):
                raise UnreadableFileError(
                    f"line {layout.header_line}: columns {twins[0] + 1} and {twins[1] + 1} are both named "
                    f"{layout.header[index]!r} and differ. Give {name} by its position under `columns`."
                )


def _no_header(nearest: tuple[int, list[str], list[str]], texts: list[str], wanted: Wanted) -> UnreadableFileError:
    line, header, missing = nearest
    advice = "Correct the feed's `columns` or `sheet`; `reconciler inspect` proposes them."
    if not header:
        needed = ", ".join(_indexes([], wanted)[1])
        return NoHeaderError(f"no header with the columns {needed} was found. It starts {texts[0][:120]!r}. {advice}")
    close = get_close_matches(missing[0], header, n=1)
    hint = f" Is {close[0]!r} meant?" if close else ""
    if missing == ["prefix"] and "destination" not in wanted.required:
        hint += " A deck that prices destinations by name needs the vendor's code list, as a feed of destination_codes."
    where = f"line {line}: " if line else ""  # a Parquet file's names are on no line
    lacks = " or ".join(map(repr, missing))
    return NoHeaderError(
        f"{where}the header has no column {lacks}; it has {', '.join(header)[:400]}.{hint} {advice}",
        is_near=sum(map(bool, header)) > 1 and not any(re.search(r"^\d|:$", cell) for cell in header),
    )

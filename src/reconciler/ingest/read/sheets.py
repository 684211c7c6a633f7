"""Presents each sheet of a workbook as delimited lines, numbered as its rows are."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import quoted
from reconciler.ingest.read.fields import TIMES, with_columns
from reconciler.ingest.read.source import MAX_LINE_BYTES, MIB, Lines, Source, check_unpacked_size, too_long

MAX_ROWS = 1_048_576
DAYS_BEFORE_1904 = 1462

Rows = Callable[[], Iterator[dict[int, str]]]  # each row's filled cells, by their columns from 1


class Merge(NamedTuple):
    """Cells that are merged down a column, counting from 1."""

    column: int
    first_row: int
    last_row: int


def unmerged(rows: Rows, merges: Iterable[Merge]) -> Iterator[dict[int, str]]:
    """A workbook stores a merged cell's value in its first row only, but it holds for every row that it spans."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.first_row].append(merge)
    spanning: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(rows(), 1):
        if cells and spanning:
            spanning = {column: span for column, span in spanning.items() if span[1] >= number}
            cells = {column: value for column, (value, _) in spanning.items()} | cells
        for merge in starting.get(number, ()):
            if merge.column in cells:
                spanning[merge.column] = cells[merge.column], merge.last_row
        yield cells


@contextmanager
def damage_refused() -> Iterator[None]:
    try:
        yield
    except (UnreadableFileError, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # openpyxl raises whatever its parsers do, and calamine's panics are no Exception
        raise UnreadableFileError(f"the workbook is damaged ({error}). Open it and save it again.") from None


def chosen_sheets(is_visible: Mapping[str, bool], wanted: str | None) -> dict[str, str]:
    """The label of the sheet that the feed names, or else of every visible one, by its title."""
    titles = [title for title in is_visible if (title.casefold() == wanted.casefold() if wanted else is_visible[title])]
    if not titles:
        names = ", ".join(is_visible)
        raise UnreadableFileError(f"there is no sheet {wanted!r}; it has {names}. Correct the feed's `sheet`.")
    return {title: f"sheet {title}" if len(titles) > 1 else "" for title in titles}


class Sheet(Source):
    is_text = False
    is_sheet = True

    def __init__(self, rows: Rows, packed_bytes: int, label: str, starts_in_1904: bool = False) -> None:
        super().__init__(lambda: None, packed_bytes, None, label)
        self._rows, self._starts_in_1904 = rows, starts_in_1904

    def with_usual_dates(self, table: pa.Table) -> pa.Table:
        """A date with no format is a count of days, which some workbooks start in 1904."""
        names = [name for name in TIMES if name in table.column_names and self._starts_in_1904]
        shifted = {name: [_from_1900(value) for value in table[name].to_pylist()] for name in names}
        return with_columns(table, **{name: pa.array(values, pa.string()) for name, values in shifted.items()})

    def opening(self) -> str:
        with damage_refused():
            return "\n".join(text for _, text in islice(self._texts(), 200))

    def _line_blocks(self) -> Iterator[Lines]:
        rows, unpacked = self._texts(), 0
        while True:
            block, size = {}, 0
            with damage_refused():
                while size < MIB and (row := next(rows, None)):
                    block[row[0]] = row[1]
                    size += len(row[1])
            if not block:
                return
            # One far cell widens every row, and one shared text can fill every cell.
            check_unpacked_size(unpacked := unpacked + size, self._packed_bytes)
            yield Lines(pa.array(list(block), pa.int32()), pa.array(block.values(), pa.string()))

    def _texts(self) -> Iterator[tuple[int, str]]:
        width = 0
        for number, cells in enumerate(islice(self._rows(), MAX_ROWS), 1):
            width = max(width, max(cells, default=0))
            if sum(map(len, cells.values())) > MAX_LINE_BYTES:
                raise too_long(number)
            if width == 1 and cells:
                yield number, cells[1]  # a title, or delimited text that was opened into one column
            elif cells:
                padded = [""] * width
                for column, cell in cells.items():
                    padded[column - 1] = quoted(cell)
                yield number, ",".join(padded)


def _from_1900(value: str | None) -> str | None:
    return value and re.sub(r"^[3-6]\d{4}(?=$|\.\d+$)", lambda days: str(int(days[0]) + DAYS_BEFORE_1904), value)


def is_percentage(number_format: str) -> bool:
    """A % in quotes or after a backslash is only printed, and does not multiply the number by 100."""
    return "%" in number_format and "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def shown(value: object, number_format: str) -> str:
    if isinstance(value, str):
        return re.sub(r"\s*[\r\n]\s*", "; ", value.strip())
    if isinstance(value, datetime):
        is_date = value == datetime(value.year, value.month, value.day) and "h" not in number_format.lower()
        return str(value.date() if is_date else value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    if not isinstance(value, int | float):
        return str(value)
    if abs(value) >= 1e15:
        return f"{value:.14E}"  # a sheet keeps 15 digits, so this number has lost some
    # Digits past the fifteenth are binary noise.
    written = f"{Decimal(f'{value:.15g}'):f}"
    if is_percentage(number_format):
        return f"{Decimal(written).scaleb(2):f}%"
    if re.fullmatch("00+", number_format):
        return written.zfill(len(number_format))
    return written + "0" if re.search(r"\.\d{3}$", written) else written  # 1.2340 cannot be taken for 1234

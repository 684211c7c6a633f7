"""Splits delimited lines into cells: the regular ones all at once, and the odd ones singly."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from reconciler.ingest.read.source import MAX_LINE_BYTES, Lines

MAX_LINES_IN_A_CELL = 50
SMALL_BYTES = 150_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))


@dataclass(frozen=True)
class OddRow:
    line: int
    text: str
    cells: list[str]
    has_open_quote: bool


def cells_of(text: str, delimiter: str) -> list[str]:
    return parse(text, delimiter)[0]


def quoted(cell: str) -> str:
    """For a line with commas between its cells."""
    return '"' + cell.replace('"', '""') + '"' if "," in cell or '"' in cell else cell


def parse(text: str, delimiter: str) -> tuple[list[str], bool]:
    """A line's trimmed cells, and whether it ends inside a quote."""
    if '"' not in text:
        return [cell.strip() for cell in text.split(delimiter)], False
    cells = next(csv.reader([text + "\n"], delimiter=delimiter, skipinitialspace=delimiter != " "))
    return [cell.strip() for cell in cells], cells[-1].endswith("\n")


def split(lines: Lines, delimiter: str, width: int, wanted: list[int]) -> tuple[Lines, dict[int, pa.Array], Lines]:
    """The lines that have `width` cells and sound quotes, their wanted columns, and the other lines."""
    if not parse(lines.texts[-1].as_py(), delimiter)[1] and (columns := _columns(lines, delimiter, width, wanted)):
        return lines, columns, lines.slice(0, 0)
    is_regular = pc.equal(pc.count_substring(lines.texts, delimiter), pa.scalar(width - 1, pa.int32()))
    has_quote = pc.match_substring(lines.texts, '"')
    if has_quote.true_count:
        is_regular = pc.if_else(has_quote, _has_sound_quotes(lines.texts, delimiter, width), is_regular)
    regular = lines.where(is_regular)
    if len(regular) and (columns := _columns(regular, delimiter, width, wanted)):
        return regular, columns, lines.where(pc.invert(is_regular))
    return lines.slice(0, 0), {index: lines.texts.slice(0, 0) for index in wanted}, lines


def _has_sound_quotes(texts: pa.Array, delimiter: str, width: int) -> pa.Array:
    mark = f"\\x{ord(delimiter):02x}"
    cell = f'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
    return pc.match_substring_regex(texts, f"^{cell}(?:{mark}{cell}){{{min(width - 1, 1000)}}}$")


@lru_cache(maxsize=64)
def _options(delimiter: str, width: int, wanted: tuple[int, ...]) -> tuple[object, object, object]:
    names = [str(index) for index in wanted]
    return (
        arrow_csv.ReadOptions(column_names=[str(n) for n in range(width)], use_threads=False, block_size=1 << 26),
        arrow_csv.ParseOptions(delimiter=delimiter),
        arrow_csv.ConvertOptions(check_utf8=False, include_columns=names, column_types=dict.fromkeys(names, "string")),
    )


def _columns(lines: Lines, delimiter: str, width: int, wanted: list[int]) -> dict[int, pa.Array] | None:
    present = tuple(index for index in wanted if index < width)
    absent = dict.fromkeys(wanted, pa.nulls(len(lines), pa.string()))
    data = lines.as_bytes()
    # The CSV parser is faster, but takes a millisecond to start.
    if len(data) < SMALL_BYTES and b'"' not in data.to_pybytes():
        rows = pc.split_pattern(lines.texts, delimiter)
        if (np.diff(rows.offsets.to_numpy()) != width).any():
            return None
        cells, starts = rows.flatten(), np.arange(0, len(lines) * width, width)
        return absent | {index: cells.take(pa.array(starts + index)) for index in present}
    try:
        table = arrow_csv.read_csv(pa.BufferReader(data), *_options(delimiter, width, present or (0,)))
    except pa.ArrowInvalid:
        return None
    if table.num_rows != len(lines):
        return None
    return absent | {index: table[str(index)].combine_chunks() for index in present}


def odd_rows(lines: Lines, delimiter: str, width: int, regular: Lines) -> Iterator[OddRow]:
    """Joins the lines of a cell that holds line breaks. An open quote never swallows a regular line."""
    pairs, at = lines.pairs(), 0
    numbers = regular.numbers.to_numpy()
    while at < len(pairs):
        line, text = pairs[at]
        cells, is_open = parse(text, delimiter)
        at += 1
        mended = _with_inner_quotes(text, delimiter) if len(cells) != width else None
        if mended and len(mended) == width and not _strict_cells(text, delimiter, len(cells)):
            cells, is_open = mended, False
        elif len(cells) != width and len(bare := _without_quoting(text, delimiter)) == width:
            cells, is_open = bare, False
        closing = _closing_line(pairs, at) if is_open else None
        if closing is not None and numbers.searchsorted(line) == numbers.searchsorted(pairs[closing][0]):
            whole = "\n".join(text for _, text in pairs[at - 1 : closing + 1])
            if whole_cells := _strict_cells(whole, delimiter, width):
                text, cells, is_open, at = whole, whole_cells, False, closing + 1
        yield OddRow(line, text, cells, is_open)


def _closing_line(pairs: list[tuple[int, str]], start: int) -> int | None:
    following = range(start, min(start + MAX_LINES_IN_A_CELL, len(pairs)))
    return next((at for at in following if pairs[at][1].count('"') % 2), None)


def _strict_cells(text: str, delimiter: str, width: int) -> list[str] | None:
    try:
        cells = next(csv.reader([text], delimiter=delimiter, strict=True))
    except csv.Error:
        return None
    # A cell with a whole row's delimiters in it is two broken quotes, not a line break.
    if len(cells) != width or any("\n" in cell and cell.count(delimiter) >= max(width - 1, 2) for cell in cells):
        return None
    return [cell.strip() for cell in cells]


def _without_quoting(text: str, delimiter: str) -> list[str]:
    """Many writers of tabs and bars never quote a cell. An open quote in the last cell may still be a cut line."""
    cells = [cell.strip() for cell in text.split(delimiter)]
    quoted_cells = [cell for cell in cells if cell.startswith('"')]
    is_bare = delimiter in "\t|" and len(quoted_cells) == 1 and not cells[-1].startswith('"')
    return cells if is_bare else []


def _with_inner_quotes(text: str, delimiter: str) -> list[str] | None:
    """Some switches put every value between quotes and do not escape the quotes inside it."""
    if len(text) > 1 and text[0] == text[-1] == '"':
        return [cell.strip() for cell in re.split(f'"{re.escape(delimiter)} ?"', text[1:-1])]
    return None

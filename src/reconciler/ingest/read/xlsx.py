"""Reads the cells of an xlsx workbook.

calamine is quicker, but shows neither the format that gives a number its leading zeros, nor an unsaved formula.
"""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import IO, Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.sheets import Merge, Rows, Sheet, chosen_sheets, damage_refused, shown, unmerged
from reconciler.ingest.read.source import MIB, check_unpacked_size

MAX_SHARED_TEXT_BYTES = 512 * MIB
MAX_STYLES_BYTES = 8 * MIB  # in memory, styles take a hundred times their size
NO_RESULT = "a formula with no saved result (open the workbook and save it)"

_FORMULA = re.compile(rb"[<:]f[ >]")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")


def sheets(path: Path, wanted: str | None, fills_merged: bool) -> Iterator[Sheet]:
    size = path.stat().st_size
    with path.open("rb") as file:
        with damage_refused(), warnings.catch_warnings(action="ignore"):
            parts = (archive := zipfile.ZipFile(file)).infolist()
            check_unpacked_size(sum(part.file_size for part in parts), size)
            if sum(part.file_size for part in parts if "worksheets/" not in part.filename) > MAX_SHARED_TEXT_BYTES:
                raise UnreadableFileError("the workbook's text is larger than the limit of 512 MiB. Save it as CSV.")
            if any(part.filename == "xl/styles.xml" and part.file_size > MAX_STYLES_BYTES for part in parts):
                raise UnreadableFileError("the workbook's styles are larger than the limit of 8 MiB. Save it as CSV.")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            is_unworked = _has_unworked_formulas(archive)
            formulas = openpyxl.load_workbook(file, read_only=True, keep_links=False) if is_unworked else None
        with closing(book):
            is_visible = {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}
            for title, label in chosen_sheets(is_visible, wanted).items():
                rows: Rows = partial(_rows, book[title], formulas[title] if formulas else None)
                if fills_merged:
                    with damage_refused():
                        rows = partial(unmerged, rows, _merges(book[title]))
                yield Sheet(rows, size, label, book.epoch == MAC_EPOCH)


def _merges(sheet: Any) -> set[Merge]:
    """They are listed after the last row, where openpyxl's streaming reader does not look."""
    with sheet._get_source() as part:
        ranges = [(letters.decode(), int(first), int(last)) for letters, first, last in _found_in(part, _MERGED)]
    return {Merge(column_index_from_string(letters), first, last) for letters, first, last in ranges if last > first}


def _found_in(part: IO[bytes], pattern: re.Pattern[bytes]) -> Iterator[Any]:
    """A match near the end of a block may come twice."""
    end = b""
    while block := part.read(MIB):
        yield from pattern.findall(end + block)
        end = block[-50:]


def _rows(sheet: Any, formulas: Any) -> Iterator[dict[int, str]]:
    """`formulas` is the same sheet with its formulas, where their results may never have been worked out."""
    for row, written in zip(_filled_cells(sheet), _filled_cells(formulas) if formulas else repeat([]), strict=False):
        results = {cell.column for cell in row if cell.value != 0}
        cells = {cell.column: text for cell in row if (text := shown(cell.value, cell.number_format))}
        yield cells | {c.column: NO_RESULT for c in written if c.data_type == "f" and c.column not in results}


def _filled_cells(sheet: Any) -> Iterator[list[Any]]:
    def unpadded(cells: list[dict[str, Any]], *_: object) -> list[ReadOnlyCell]:
        return [ReadOnlyCell(sheet, **cell) for cell in cells if cell["value"] is not None]

    sheet.reset_dimensions()  # some writers state them wrongly
    # openpyxl would pad each row up to its last cell, and an empty one may be in column 16,384.
    sheet._get_row = unpadded
    yield from sheet.iter_rows()


def _has_unworked_formulas(archive: zipfile.ZipFile) -> bool:
    """A program that writes formulas leaves 0 or nothing as their result, and asks for them to be worked out on
    opening. A spreadsheet drops that request when it saves."""
    if not re.search(rb"fullCalcOnLoad=.(1|true)", archive.read("xl/workbook.xml")):
        return False
    parts = (archive.open(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
    return any(any(_found_in(part, _FORMULA)) for part in parts)

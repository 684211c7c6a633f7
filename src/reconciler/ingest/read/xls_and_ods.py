"""Reads the cells of an old Excel workbook or an OpenDocument one. calamine holds each sheet whole."""

from collections.abc import Iterator
from datetime import date, datetime, time
from functools import partial
from io import StringIO
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.ods_outline import Outline
from reconciler.ingest.read.sheets import Merge, Rows, Sheet, chosen_sheets, damage_refused, shown, unmerged


def sheets(path: Path, wanted: str | None, fills_merged: bool, ods: Outline | None = None) -> Iterator[Sheet]:
    with path.open("rb") as file, damage_refused():
        try:
            # calamine would go by a path's extension, which a kept original may lack.
            book = CalamineWorkbook.from_filelike(file)
        except PasswordError:
            raise UnreadableFileError("the workbook needs a password. Save it without one.") from None
        starts_in_1904 = ods.starts_in_1904 if ods else _starts_in_1904(path)
    is_visible = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in book.sheets_metadata}
    for title, label in chosen_sheets(is_visible, wanted).items():
        with damage_refused():
            sheet = book.get_sheet_by_name(title, load_merged_cells=not ods)
        rows: Rows = partial(_rows, sheet)
        if fills_merged:
            ranges = [] if ods else sheet.merged_cell_ranges
            merges = [Merge(left + 1, top + 1, bottom + 1) for (top, left), (bottom, _) in ranges]
            rows = partial(unmerged, rows, ods.merges[title] if ods else merges)
        yield Sheet(rows, path.stat().st_size, label, starts_in_1904)


def _starts_in_1904(path: Path) -> bool:
    """calamine applies the date system to formatted cells, but does not say which it is."""
    import xlrd

    with xlrd.open_workbook(path, on_demand=True, logfile=StringIO(), ignore_workbook_corruption=True) as book:
        return bool(book.datemode)


def _rows(sheet: CalamineSheet) -> Iterator[dict[int, str]]:
    if sheet.start is None:
        return
    rows = partial(sheet.iter_rows, preserve_errors=True, empty_as_none=True)
    # calamine gives no formats, and makes a date of any midnight. Beside times of day, that is a time too.
    timed = {at for row in rows() for at, value in enumerate(row) if isinstance(value, datetime)}
    for row in rows():
        texts = ((at, _shown(value, at in timed)) for at, value in enumerate(row) if value is not None)
        yield {sheet.start[1] + at + 1: text for at, text in texts if text}


def _shown(value: object, is_timed: bool) -> str:
    if is_timed and type(value) is date:
        value = datetime.combine(value, time())
    return value.value if isinstance(value, CellError) else shown(value, "h")

"""Our reader of xls and ods files cannot see a cell's format, so it would take 50% for an amount of 0.50."""

import io
import zipfile
from pathlib import Path

import xlrd

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.sheets import damage_refused, is_percentage


def refuse_hidden_percentages(file: Path) -> None:
    with damage_refused():
        check = {"xls": _in_xls, "ods": _in_ods}.get(xlrd.inspect_format(file))
        if check and check(file):
            raise UnreadableFileError(
                "it has a cell that shows a percentage, which in this format looks like money. Save it as xlsx."
            )


def _in_xls(file: Path) -> bool:
    book = xlrd.open_workbook(file, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    cells = (cell for sheet in book for row in sheet for cell in row if cell.ctype == xlrd.XL_CELL_NUMBER)
    formats = {book.xf_list[cell.xf_index].format_key for cell in cells}
    return any(is_percentage(book.format_map[key].format_str or "") for key in formats)


def _in_ods(file: Path) -> bool:
    with zipfile.ZipFile(file) as parts:
        return b'value-type="percentage"' in parts.read("content.xml")

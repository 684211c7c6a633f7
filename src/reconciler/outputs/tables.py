"""Text from files stays text: it starts no formula, breaks no line and fits its cell."""

import csv
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from reconciler.outputs.marts import Row
from reconciler.text import exact, inert, printable

LONGEST_CELL = 2000


def plain(text: str, longest: int = LONGEST_CELL) -> str:
    text = printable(text)
    return text if len(text) <= longest else f"{text[: longest - 6]} [cut]"


def write_csv(file: Path, fields: Mapping[str, str], rows: Iterable[Row]) -> None:
    """`fields` gives the field of each heading."""
    with file.open("w", encoding="utf-8-sig", newline="") as written:
        write_rows(written, fields, rows)


def write_rows(stream: TextIO, fields: Mapping[str, str], rows: Iterable[Row], line_end: str = "\r\n") -> None:
    writer = csv.writer(stream, lineterminator=line_end)
    writer.writerow(fields)
    writer.writerows([_cell(getattr(row, field)) for field in fields.values()] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return inert(plain(value))
    return exact(value) if isinstance(value, Decimal) else value


def write_cell(sheet: Any, row: int, column: int, value: object, style: object) -> None:
    """In a workbook of XlsxWriter's."""
    if value is None:
        sheet.write_blank(row, column, None, style)
    elif isinstance(value, str):
        # XlsxWriter would pass text between <r> and </r> on as XML.
        sheet.write_string(row, column, plain(f"{value} " if value.endswith("</r>") else value), style)
    elif isinstance(value, datetime):
        sheet.write_datetime(row, column, value, style)
    else:
        sheet.write_number(row, column, value, style)

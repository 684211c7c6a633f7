"""Text from files stays text: it starts no formula, breaks no line and fits its cell."""

import csv
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

from reconciler.disputes.marts import Row
from reconciler.disputes.pack.columns import Column, exact

LONGEST_CELL = 2000
# Control characters, line separators, marks that reverse the reading order, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# A spreadsheet may split a line at a semicolon too.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-+=@])(?!\+[0-9]+$)")


def plain(text: str, longest: int = LONGEST_CELL) -> str:
    text = _UNPRINTABLE.sub(" ", text)
    return text if len(text) <= longest else f"{text[: longest - 6]} [cut]"


def write_csv(file: Path, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    with file.open("w", encoding="utf-8-sig", newline="") as written:
        writer = csv.writer(written)
        writer.writerow(column.title for column in columns)
        writer.writerows([_cell(getattr(row, column.field)) for column in columns] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", plain(value))
    return exact(value) if isinstance(value, Decimal) else value

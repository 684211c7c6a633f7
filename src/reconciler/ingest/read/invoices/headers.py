"""Tells a table's header from other rows, and puts the cells under it into their columns."""

import re
from dataclasses import dataclass
from functools import lru_cache

from reconciler.ingest.read.fields import simplified
from reconciler.ingest.read.invoice_words import bare, meaning, pattern
from reconciler.ingest.read.invoices.dates import DATE
from reconciler.ingest.read.invoices.figures import CURRENCY, is_figure
from reconciler.ingest.read.invoices.rows import Cell, Row
from reconciler.settings.reading import Reading

QUANTITIES = ("minutes", "seconds", "quantity")


@dataclass(frozen=True)
class Column:
    cell: Cell
    role: str | None  # a key of `columns` in invoice_words.yml
    is_chosen: bool = False  # by the feed


@dataclass(frozen=True)
class Header:
    columns: tuple[Column, ...]
    amount: Column

    @property
    def names(self) -> list[str]:
        return [simplified(column.cell.text) for column in self.columns]

    def having(self, *roles: str | None) -> list[Column]:
        found = [column for column in self.columns if column.role in roles]
        return [column for column in found if column.is_chosen] or found

    def cells(self, row: Row) -> dict[Column, Cell]:
        """A name may be aligned otherwise than its values, so a full row goes by their order."""
        is_full = row.height and len(row.cells) == len(self.columns) and is_figure(row.cells[-1].text)
        found: dict[Column, Cell] = {}
        for at, cell in enumerate(row.cells):
            if column := self.columns[at] if is_full else self._over(cell, row):
                earlier = found.get(column)
                is_new = not earlier or (column is self.amount and is_figure(cell.text))
                found[column] = cell if is_new else Cell(f"{found[column].text} {cell.text}", cell.left, cell.right)
        return found

    def _over(self, cell: Cell, row: Row) -> Column | None:
        nearest = max(self.columns, key=lambda column: column.cell.overlap(cell))
        if is_figure(cell.text):
            return nearest if nearest.cell.overlap(cell) > -6 * row.height else None
        # Words may run on under the next names, or stand where the header has no name.
        touched = [column for column in self.columns if column.cell.overlap(cell) > 0]
        return (touched or [None if nearest.role in ("amount", "tax") else nearest])[0]


@lru_cache(maxsize=4096)
def column_role(name: str) -> str | None:
    if "%" in name:
        return None
    for text in (re.sub(rf"^{CURRENCY} ?/", "per ", name), re.sub(r"\(.*\)|\[.*\]", "", name)):
        words = re.sub(f"{pattern('parts', 'with_tax')}|{pattern('parts', 'without_tax')}", "", bare(text)).strip()
        if role := meaning("columns", words):
            return role
        if not words and (bare(text) or re.search(CURRENCY, text)):
            return "amount"
    return None


def _column(cell: Cell, position: int, reading: Reading) -> Column:
    role = column_role(cell.text)
    for field, places in reading.places().items():
        if any(place == position or simplified(str(place)) == simplified(cell.text) for place in places):
            return Column(cell, role if field == "quantity" and role in QUANTITIES else field, True)
    is_off = ("quantity" if role in QUANTITIES else role) in reading.outside_rows() - {"period_start", "period_end"}
    return Column(cell, None if is_off else role)


def header_in(row: Row, reading: Reading) -> Header | None:
    texts = [cell.text for cell in row.cells]
    if len(texts) < 2 or any(is_figure(text) or text.endswith(":") or re.fullmatch(DATE, text, re.I) for text in texts):
        return None
    columns = [_column(cell, at if row.height else int(cell.left) + 1, reading) for at, cell in enumerate(row.cells, 1)]
    amounts = [column for column in columns[1:] if column.role == "amount"]
    prices = [column for column in columns if column.role == "unit_price"]
    if amounts:
        return Header(tuple(columns), ([column for column in amounts if column.is_chosen] or amounts)[-1])
    # The amounts of a table of items may be called Price, or have a name that is not known.
    roles, last = {column.role for column in columns[:-1]}, columns[-1]
    if roles & {"description", "destination", *QUANTITIES} and (
        last.role == "unit_price" or (prices and not last.role)
    ):
        amount = Column(last.cell, "amount")
        return Header((*columns[:-1], amount), amount)
    return None

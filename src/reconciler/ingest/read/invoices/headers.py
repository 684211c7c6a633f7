"""Tells a table's header from other rows, and puts the cells under it into their columns."""

import re
from dataclasses import dataclass

from reconciler.ingest.read.fields import simplified
from reconciler.ingest.read.invoices.dates import DATE
from reconciler.ingest.read.invoices.figures import is_figure
from reconciler.ingest.read.invoices.roles import column_role
from reconciler.ingest.read.invoices.rows import Cell, Row
from reconciler.settings.reading import Reading

QUANTITIES = ("minutes", "seconds", "quantity")


@dataclass(frozen=True)
class Column:
    cell: Cell
    role: str | None
    is_chosen: bool = False  # by the feed


class Header:
    def __init__(self, row: Row, columns: list[Column], amount: Column) -> None:
        self.at, self.columns = row.at, columns
        self.names = tuple(simplified(column.cell.text) for column in columns)
        self.amounts = [amount, *self.having("credit")]
        self.lists_items = bool(self.having("description", "destination", *QUANTITIES))

    def having(self, *roles: str | None) -> list[Column]:
        found = [column for column in self.columns if column.role in roles]
        return [column for column in found if column.is_chosen] or found

    def cells(self, cells: list[Cell], row: Row) -> dict[Column, Cell]:
        """A name may be aligned otherwise than its values, so a full row goes by their order."""
        is_full = row.height and len(cells) == len(self.columns) and is_figure(cells[-1].text)
        found: dict[Column, Cell] = {}
        for at, cell in enumerate(cells):
            if column := self.columns[at] if is_full else self._over(cell, row):
                is_new = column not in found or (column in self.amounts and is_figure(cell.text))
                found[column] = cell if is_new else found[column].followed_by(cell)
        return found

    def _over(self, cell: Cell, row: Row) -> Column | None:
        nearest = max(self.columns, key=lambda column: column.cell.overlap(cell))
        if is_figure(cell.text):
            return nearest if nearest.cell.overlap(cell) > -6 * row.height else None
        # Words may run on under the next names, or stand where the header has no name.
        touched = (column for column in self.columns if column.cell.overlap(cell) > 0)
        return next(touched, None if nearest.role in ("amount", "tax") else nearest)


def _column(cell: Cell, position: int, reading: Reading) -> Column:
    role = column_role(cell.text)
    for field, places in reading.places().items():
        if any(place == position or simplified(str(place)) == simplified(cell.text) for place in places):
            return Column(cell, role if field == "quantity" and role in QUANTITIES else field, True)
    is_off = ("quantity" if role in QUANTITIES else role) in reading.outside_rows() - {"period_start", "period_end"}
    return Column(cell, None if is_off else role)


def header_in(row: Row, reading: Reading) -> Header | None:
    if len(row.cells) < 2 or any(is_figure(c.text) or re.fullmatch(f"(?i).*:|{DATE}", c.text) for c in row.cells):
        return None
    columns = [_column(cell, at if row.height else int(cell.left) + 1, reading) for at, cell in enumerate(row.cells, 1)]
    roles = [column.role for column in columns]
    # Without a description, a first column named Charges has the names of the charges.
    if amounts := [column for column in columns["description" not in roles :] if column.role == "amount"]:
        return Header(row, columns, ([column for column in amounts if column.is_chosen] or amounts)[-1])
    # The amounts of a table of items may be called Price, or have a name that is not known.
    amount = Column(columns[-1].cell, "amount")
    header = Header(row, [*columns[:-1], amount], amount)
    return header if header.lists_items and "unit_price" in roles and roles[-1] in (None, "unit_price") else None

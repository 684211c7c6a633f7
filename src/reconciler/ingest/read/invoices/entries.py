"""Walks through a printed invoice, and gives each amount its label, its table and its section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import combinations, groupby

from reconciler.ingest.read.invoices.dates import RANGE
from reconciler.ingest.read.invoices.figures import Figures, gives, is_figure, is_money, is_wordy, percents_in
from reconciler.ingest.read.invoices.headers import QUANTITIES, Column, Header, header_in
from reconciler.ingest.read.invoices.roles import ACCOUNT, BARE_SUMS, SUMS, TOTALS, column_role, role_of
from reconciler.ingest.read.invoices.rows import Cell, Row
from reconciler.ingest.read.invoices.wrapping import has_figures, with_whole_headers, with_whole_lines
from reconciler.ingest.read.words import says
from reconciler.settings.reading import Reading


@dataclass(eq=False)
class Entry:
    row: Row
    label: str
    cell: Cell  # of the amount
    amount: Decimal
    role: str | None
    left: float = 0  # where its label starts
    header: Header | None = None  # where it is a row of a table
    texts: dict[Column, str] = field(default_factory=dict)
    tax: Decimal = Decimal(0)  # in its row's tax columns
    is_priced: bool = False  # two figures in its row give the amount
    stated_type: str | None = None  # by the feed, or in a column of types
    section: str = ""
    table: int = 0  # counts the tables. 0 is outside them
    block: int = 0  # counts the runs of amounts that no heading or gap interrupts
    parts: list["Entry"] = field(default_factory=list)  # the amounts that it adds up, once that is confirmed

    @property
    def origin(self) -> tuple[Row, Cell]:
        """The same for a copy with another sign, role or section."""
        return self.row, self.cell

    def __str__(self) -> str:
        return f"{self.label or 'the sum'!r} ({self.cell.text}, {self.row.place})"

    @property
    def is_mixed(self) -> bool:
        """It adds up several kinds of charge that have columns of their own, as in a summary for each number."""
        columns = self.header.having(None) if self.header and not self.is_priced else []
        return any(is_money(self.texts.get(column, "")) for column in columns)

    def text_under(self, *roles: str) -> str:
        columns = self.header.having(*roles) if self.header else []
        return " ".join(self.texts[column] for column in columns if column in self.texts)


def entries_in(rows: list[Row], reading: Reading, figures: Figures) -> list[Entry]:
    tables: list[tuple[Header | None, list[Row]]] = []
    # A table goes on over a page, but not into another sheet.
    for _, sheet in groupby(with_whole_headers(rows, reading), lambda row: "" if row.height else row.page):
        tables.append((None, []))
        for row in sheet:
            is_next_to_header = tables[-1][0] and len(tables[-1][1]) == 1  # where a row may give the units
            if (header := header_in(row, reading)) and (header.lists_items or not is_next_to_header):
                tables.append((header, []))
            tables[-1][1].append(row)
    walk = _Walk(figures)
    return [entry for header, run in tables if run for entry in walk.through(header, run)]


class _Walk:
    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self._header: Header | None = None
        self._section, self._table, self._block, self._is_after_sum = "", 0, 0, False
        self._last_row: Row | None = None

    def through(self, header: Header | None, rows: list[Row]) -> Iterator[Entry]:
        """The rows from one header, which is the first of them, to the next."""
        if not (header and self._header and header.names == self._header.names):
            self._table, self._block = self._table + 1, self._block + 1
            if not (header and self._last_row and self._last_row.text == self._section):
                self._section = "" if rows[0].height else rows[0].page.removeprefix("sheet ")
        if (
            header
            and not (header.having("description") or header.columns[0].role)
            and " " in header.columns[0].cell.text
        ):
            self._section = header.columns[0].cell.text
        if header and header.lists_items:
            rows = [rows[0], *with_whole_lines(rows[1:])]
        self._header, self._is_after_sum, self._last_row = header, False, rows[-1]
        for at in range(bool(header), len(rows)):
            row, upper, lower = rows[at], rows[max(at - 1, 0)], rows[min(at + 1, len(rows) - 1)]
            self._block += bool(row.height and upper.page == row.page and upper.gap_to(row) > 1.6 * row.height)
            above = rows[max(at - 4, bool(header and header.lists_items)) : at]
            found = self._boxed(row, above, lower) or [*filter(None, (self._entry(row, each) for each in _panels(row)))]
            for entry in found:
                entry.section, entry.block = self._section, self._block
                self._is_after_sum = entry.role in SUMS or (self._is_after_sum and not entry.is_priced)
                self._section = "" if entry.role in SUMS else self._section
                yield entry
            if not found:
                self._pass(row, upper, lower)

    def _pass(self, row: Row, upper: Row, lower: Row) -> None:
        """A row of words is the heading of a section only where its place or its type sets it apart."""
        self._block += 1
        words = re.sub(RANGE, "", row.text, flags=re.IGNORECASE).strip()
        if len(words) < 60 and is_wordy(words) and not re.search(r"  |[.!]$|: \w|^Page ", words):
            is_apart = not (row.height and has_figures(upper)) or self._is_after_sum or row.is_bold > upper.is_bold
            is_apart |= row.cells[0].left < upper.cells[0].left - 2 or upper.gap_to(row) > row.gap_to(lower) + 2
            is_heading = is_apart and row.gap_to(lower) <= 2 * row.height and not says(words, "not_a_section")
            self._section = row.text if is_heading else ""

    def _boxed(self, row: Row, above: list[Row], lower: Row) -> list[Entry]:
        """Where labels stand side by side, with one row of amounts underneath."""
        found, own = [], None
        for cell in row.cells:
            own = cell if is_wordy(cell.text) else own
            if is_figure(cell.text) and (label := _label_over(cell, row, above)):
                role = role_of(label.text)
                is_free = not own or (role in TOTALS and not role_of(own.text) and not column_role(label.text))
                if is_free and (is_money(cell.text) or (role in TOTALS and not row.height)):
                    found.append(Entry(row, label.text, cell, self._figures.amount(cell.text), role, label.left))
        is_table = lower is not row and len(lower.cells) > 2 and not any(is_wordy(cell.text) for cell in lower.cells)
        return found if not is_table and any(entry.role in (*BARE_SUMS, *ACCOUNT) for entry in found) else []

    def _entry(self, row: Row, cells: list[Cell]) -> Entry | None:
        header = self._header
        columns = header.cells(cells, row) if header else {}
        figures = [cell for cell in cells if is_figure(cell.text)]
        in_column = [columns[c] for c in header.amounts if columns.get(c) in figures] if header else []
        # Outside the columns, the amount is the last figure, unless that is a code for the rate of tax.
        choices = in_column or [cell for cell in figures[:-3:-1] if is_money(cell.text)] or figures[-1:]
        if not (cell := max(choices, key=lambda each: bool(self._figures.amount(each.text)), default=None)):
            return None
        before = [
            each for each in cells if each.left < cell.left or (in_column and not row.height and each is not cell)
        ]
        words = [each for each in before if is_wordy(each.text)]
        entry = Entry(row, "", cell, self._figures.amount(cell.text), None, (words or [cell])[0].left)
        if header and in_column:
            self._fill_from_columns(entry, header, columns)
        measures = (self._figures.measure(each.text) for each in before[-8:])
        values = [value for value, unit in measures if value is not None and unit != "%"]
        entry.is_priced = bool(entry.amount) and any(gives(a, b, entry.amount) for a, b in combinations(values, 2))
        # The label of a sum may stand in any column, and beside a note. But a line may name its tax.
        names_its_tax = words and role_of(entry.text_under("tax")) == role_of(words[-1].text) == "tax"
        is_counted = entry.text_under("description") and re.match(r"\d", entry.text_under(*QUANTITIES))
        is_line = is_counted or (names_its_tax and not self._is_after_sum)
        label = next((each for each in words[-1:] * (not is_line) + words[:1] if role_of(each.text)), None)
        if label and (role_of(label.text) in BARE_SUMS or not entry.is_priced):  # a product may be called Total Care
            entry.label, entry.role, entry.left = label.text.strip(": "), role_of(label.text), label.left
        else:
            entry.label = _description(entry, words)
        if entry.tax and (entry.role == "tax" or (not words and percents_in(row.text))):  # in a table of taxes
            entry.label, entry.role, entry.amount, entry.tax = entry.label or "Tax", "tax", entry.tax, Decimal(0)
        is_amount = is_money(cell.text) or not row.height or entry.role in BARE_SUMS
        return entry if in_column or (words and is_amount) else None

    def _fill_from_columns(self, entry: Entry, header: Header, columns: dict[Column, Cell]) -> None:
        entry.header, entry.table = header, self._table
        entry.texts = {column: cell.text for column, cell in columns.items()}
        taxes = (entry.texts.get(column, "") for column in header.having("tax"))
        entry.tax = sum(map(self._figures.amount, filter(is_money, taxes)), Decimal(0))
        if entry.cell in map(columns.get, header.having("credit")):
            entry.amount = -abs(entry.amount)


def _panels(row: Row) -> list[list[Cell]]:
    """A row may run through several panels that stand side by side, each with a label and an amount."""
    panels: list[list[Cell]] = [[]]
    for at, cell in enumerate(row.cells):
        later = [each for each in row.cells[at:] if is_figure(each.text)]
        figures = [each.text for each in panels[-1] if is_figure(each.text)]
        is_label = is_wordy(cell.text) and len(cell.text) > 3 and len(later) == 1 and is_money(later[0].text)
        is_priced = any(figures and re.match(r"\d", each.text) and not is_money(each.text) for each in panels[-1][1:])
        if is_label and figures and is_money(panels[-1][-1].text) and not is_priced:
            panels.append([])
        panels[-1].append(cell)
    return panels


def _label_over(cell: Cell, row: Row, above: list[Row]) -> Cell | None:
    """The words right above a figure. A label may take several rows."""
    labels: list[Cell] = []
    for upper in reversed(above if row.height else above[-1:]):
        if row.is_bold > upper.is_bold and not any(is_wordy(each.text) for each in upper.cells):
            row = replace(row, top=upper.top)
            continue  # the totals for one rate of tax, which this row adds up
        over = upper.under(cell)
        has_own = over and (not is_wordy(over.text) or any(is_money(c.text) for c in upper.cells if c.left > over.left))
        if has_own or upper.gap_to(row) > 2.5 * row.height:
            break
        if over:
            labels, row = (
                [Cell(f"{over.text} {labels[0].text}", over.left, over.right) if labels else over, *labels],
                upper,
            )
    return next((each for each in labels if role_of(each.text) not in (None, "part")), labels[-1] if labels else None)


def _description(entry: Entry, words: list[Cell]) -> str:
    described = " ".join(filter(is_wordy, (entry.text_under("description"), entry.text_under("destination"))))
    others = [each.text for each in words if each.text not in entry.text_under("line_type", "unit", "tax", *QUANTITIES)]
    others = others or [each.text for each in words]
    longest = max(others if entry.header or entry.is_priced else others[-2:], key=len, default="").strip(": ")
    if entry.is_mixed and len(first := entry.row.cells[0].text) > 3:
        longest = first  # whose charges they are
    return described or entry.text_under("number") or longest or entry.text_under("line_type")

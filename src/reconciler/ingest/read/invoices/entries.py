"""Walks through a printed invoice, and gives each amount its label, its table and its section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from itertools import combinations, groupby, pairwise, takewhile

from reconciler.ingest.read.invoice_words import bare, meaning, pattern, plain, says
from reconciler.ingest.read.invoices.dates import DATE, RANGE
from reconciler.ingest.read.invoices.figures import CURRENCY, Figures, is_figure, is_money, percents_in
from reconciler.ingest.read.invoices.headers import QUANTITIES, Column, Header, column_role, header_in
from reconciler.ingest.read.invoices.rows import Cell, Row
from reconciler.ingest.read.invoices.wrapping import has_figures, with_whole_headers, with_whole_lines
from reconciler.settings.reading import Reading

TOTALS = ("current", "due", "total")  # from the one that says most
BARE_SUMS = (*TOTALS, "subtotal")  # which name nothing that is charged, and so can never be lines
SUMS = (*BARE_SUMS, "part")
ACCOUNT = ("balance", "payment")

_OF_ITEMS = ("description", "destination", "unit_price", *QUANTITIES)
_OF_A_CALL = (r"\d:\d\d", r"\d{7}|\d{3}\W{1,2}\d{3}\W\d{4}", r"(?i)\d[-/]\d|\d\.\d\d?\.|\d ?[a-z]{3}\b|[a-z]{3} \d")


@dataclass(eq=False)
class Entry:
    row: Row
    label: str
    cell: Cell  # of the amount
    amount: Decimal
    role: str | None  # `tax`, or a key of `amounts` in invoice_words.yml. None for what may be a line
    left: float = 0  # where its label starts
    header: Header | None = None  # where it is a row of a table
    texts: dict[Column, str] = field(default_factory=dict)
    tax: Decimal = Decimal(0)  # in its row's tax columns
    is_priced: bool = False  # its row has a quantity and a price
    stated_type: str | None = None  # by the feed, or in a column of types
    section: str = ""
    table: int = 0  # counts the tables. 0 is outside them
    block: int = 0  # counts the runs of amounts that no heading or gap interrupts
    parts: list["Entry"] = field(default_factory=list)  # the amounts that it adds up, once that is confirmed

    @property
    def origin(self) -> tuple[Row, Cell]:
        """The same for a copy with another sign, role or section."""
        return self.row, self.cell

    @property
    def named(self) -> str:
        return f"{self.label or 'the sum'!r} ({self.cell.text}, {self.row.place})"

    @property
    def is_a_call(self) -> bool:
        """It has a time, a phone number and a date."""
        return all(re.search(each, self.row.text) for each in _OF_A_CALL)

    def text_under(self, *roles: str) -> str:
        columns = self.header.having(*roles) if self.header else []
        return " ".join(self.texts[column] for column in columns if column in self.texts)


@lru_cache(maxsize=4096)
def role_of(label: str) -> str | None:
    label = re.sub(DATE, "", label, flags=re.IGNORECASE)
    words, whole = bare(label), plain(label)
    role = meaning("amounts", words)
    if role in (None, "part"):
        unbracketed = meaning("amounts", bare(re.sub(r"\(.*\)", "", label)))
        role = next((each for each in ACCOUNT if re.search(pattern("amounts", each), whole)), unbracketed or role)
    # "Plan incl. VAT" is a charge, and "incl. VAT" is the tax.
    is_charge = re.search(rf"\w {pattern('parts', 'with_tax')}", words) and not says(words.split()[0], "is_included")
    is_tax = (
        says(re.sub(r"(?<=\w{4}) \(.*\d.*\)", "", label), "parts", "tax")
        and not says(label, "not_a_tax")
        and len(words.split()) <= 7
        and not is_charge
    )
    return "tax" if is_tax and role in (None, "part") else role


def _is_wordy(text: str) -> bool:
    return (
        bool(re.search(r"[^\W\d]", text))
        and not is_figure(text)
        and not re.fullmatch(f"{DATE}|{CURRENCY}", text, re.IGNORECASE)
    )


def _is_bare(row: Row) -> bool:
    return sum(is_money(cell.text) for cell in row.cells) > 1 and not any(_is_wordy(cell.text) for cell in row.cells)


def entries_in(rows: list[Row], reading: Reading, figures: Figures) -> list[Entry]:
    walk = _Walk(figures)
    # A table goes on over a page, but not into another sheet.
    for sheet, part in groupby(with_whole_headers(rows, reading), lambda row: "" if row.height else row.page):
        run: list[Row] = []
        walk.start(None, sheet.removeprefix("sheet "))
        for row in part:
            if found := header_in(row, reading):
                walk.take(run)
                walk.start(found, None)
                run = []
            run.append(row)
        walk.take(run)
    return walk.entries


class _Walk:
    def __init__(self, figures: Figures) -> None:
        self.entries: list[Entry] = []
        self._figures = figures
        self._header: Header | None = None
        self._above: list[Row] = []
        self._section = ""
        self._table = self._block = 0
        self._is_after_sum = False

    def start(self, header: Header | None, sheet: str | None) -> None:
        if not (header and self._header and header.names == self._header.names):
            self._table, self._block = self._table + 1, self._block + 1
            is_titled = self._above and self._above[-1].text == self._section
            self._section = sheet if sheet is not None else self._section if is_titled else ""
        if header and not header.columns[0].role and " " in header.columns[0].cell.text:
            self._section = header.columns[0].cell.text
        self._header, self._is_after_sum = header, False

    def take(self, rows: list[Row]) -> None:
        """The rows from one header, which is the first of them, to the next."""
        if self._header:
            rows = self._without_breakdown(rows)
            sums = {row for row in rows if any(role_of(cell.text) for cell in row.cells[:1] + row.cells[-2:-1])}
            is_box = len(rows) > 1 and self._boxed(rows[1], rows[:1])
            rows = rows if is_box else [rows[0], *with_whole_lines(rows[1:], sums)]
        for row, lower in pairwise([*rows, None]) if rows else ():
            assert row
            upper = self._above[-1] if self._above else row
            if row.height and upper.page == row.page and upper.gap_to(row) > 1.6 * row.height:
                self._block += 1
            is_one_of_several = lower and self._header and _is_bare(row) and _is_bare(lower)
            boxed = [] if is_one_of_several else self._boxed(row, self._above or [row])
            found = boxed or self._in_table(row) or list(self._labelled(row))
            for entry in found:
                entry.section, entry.block = self._section, self._block
                self._is_after_sum = entry.role in SUMS or (self._is_after_sum and not entry.is_priced)
                self._section = "" if entry.role in SUMS else self._section
            if not found and not (self._header and row is rows[0]):
                self._pass(row, upper, lower)
            self.entries += found
            self._above = [*self._above[-3:], row]

    def _without_breakdown(self, rows: list[Row]) -> list[Row]:
        """A block of totals may have a row for each rate of tax, above the row that adds them up."""
        run = list(takewhile(_is_bare, rows[1:]))
        amounts = [self._figures.value(row.cells[-1].text) or 0 for row in run]
        if len(run) < 2 or sum(amounts[:-1]) != amounts[-1] or (self._header and self._header.having(*_OF_ITEMS)):
            return rows
        return [rows[0], replace(run[-1], top=run[0].top), *rows[len(run) + 1 :]]

    def _pass(self, row: Row, upper: Row, lower: Row | None) -> None:
        """A row of words is the heading of a section only where its place or its type sets it apart."""
        self._block += 1
        words = re.sub(RANGE, "", row.text, flags=re.IGNORECASE).strip()
        if "  " in words or len(words) > 60 or re.search(r"[.!]$|: \w|^Page ", words) or not _is_wordy(words):
            return
        is_set_apart = not row.height or not has_figures(upper) or self._is_after_sum or row.is_bold > upper.is_bold
        is_above_lines = not lower or not row.height or row.gap_to(lower) < 2 * row.height
        is_set_apart |= row.cells[0].left < upper.cells[0].left - 2
        is_set_apart |= bool(lower and upper.gap_to(row) > row.gap_to(lower) + 2)
        self._section = row.text if is_set_apart and is_above_lines and not says(words, "not_a_section") else ""

    def _entry(self, row: Row, label: Cell, cell: Cell, role: str | None) -> Entry:
        amount = self._figures.value(cell.text) or Decimal(0)
        return Entry(row, label.text.strip(": "), cell, amount, role, label.left)

    def _boxed(self, row: Row, above: list[Row]) -> list[Entry]:
        """Where labels stand side by side, with their amounts underneath."""
        header = self._header
        if header and header.having(*_OF_ITEMS) and header.columns[0].cell in above[-1].cells:
            return []
        found, own = [], None
        for cell in row.cells:
            own = cell if _is_wordy(cell.text) else own
            labels = _labels_over(cell, row, above) if is_figure(cell.text) else []
            label = next((each for each in labels if role_of(each.text)), labels[0] if labels else cell)
            role = role_of(label.text)
            is_free = not own or (role in ("current", "due") and not role_of(own.text) and not column_role(label.text))
            if labels and is_free and (is_money(cell.text) or (role in TOTALS and not row.height)):
                found.append(self._entry(row, label, cell, role))
        return found if any(entry.role in (*BARE_SUMS, *ACCOUNT) for entry in found) else []

    def _in_table(self, row: Row) -> list[Entry]:
        if not (header := self._header):
            return []
        cells = header.cells(row)
        cell = cells.get(header.amount)
        credit = next((cells[column] for column in header.having("credit") if column in cells), None)
        if credit and is_figure(credit.text) and not (cell and self._figures.value(cell.text)):
            cell = Cell(f"-{credit.text.strip('-()')}", credit.left, credit.right)
        if not cell or not is_figure(cell.text):
            return []
        before = [each for each in row.cells if each.left < cell.left]
        words = [each for each in before if _is_wordy(each.text)]
        entry = self._entry(row, words[0] if words else Cell("", cell.left, cell.left), cell, None)
        entry.header, entry.table, entry.texts = header, self._table, {key: each.text for key, each in cells.items()}
        measures = [self._figures.measure(each.text) for each in before]
        values = [value for value, unit in measures if value is not None and unit != "%"]
        is_counted = any(is_figure(word) for word in entry.text_under("unit_price", *QUANTITIES).split())
        entry.is_priced = is_counted and _are_factors(values[-6:], entry.amount)
        # The label of a sum may stand in any column, and beside a note. But a line may name its tax.
        is_line = is_counted or (words and words[-1].text in entry.text_under("tax") and not self._is_after_sum)
        label = next((each for each in ([] if is_line else words[-1:]) + words[:1] if role_of(each.text)), None)
        if label and label is not words[0] and any(is_money(each.text) for each in before if each.left < label.left):
            return []  # two panels side by side
        if label and (role_of(label.text) in BARE_SUMS or not entry.is_priced):  # a product may be called Total Care
            entry.label, entry.role, entry.left = label.text.strip(": "), role_of(label.text), label.left
        else:
            entry.label = _description(entry, words)
        taxes = [entry.texts.get(column, "") for column in header.having("tax")]
        entry.tax = sum((self._figures.value(text) or Decimal(0) for text in taxes if is_money(text)), Decimal(0))
        if entry.tax and (
            entry.role == "tax"
            or (not header.having("description", *QUANTITIES) and not words and percents_in(row.text))
        ):
            entry.role, entry.amount, entry.tax = "tax", entry.tax, Decimal(0)  # a row of a table of taxes
            entry.label = entry.label if words else f"{header.having('tax')[0].cell.text} {percents_in(row.text)[0]}%"
        return [entry]

    def _labelled(self, row: Row) -> Iterator[Entry]:
        """Outside a table's columns, an amount is the last figure after some words. A row may have several panels."""
        panels: list[list[Cell]] = [[]]
        for at, cell in enumerate(row.cells):
            later = sum(is_figure(each.text) for each in row.cells[at:])
            is_label = _is_wordy(cell.text) and len(cell.text) > 3 and (later == 1 or (later and role_of(cell.text)))
            if is_label and any(is_money(each.text) for each in panels[-1]):
                panels.append([])
            panels[-1].append(cell)
        for cells in panels:
            figures = [cell for cell in cells if is_figure(cell.text)]
            # A code for the rate of tax may follow the amount.
            amount = ([cell for cell in figures[-2:] if is_money(cell.text)] or figures or [cells[0]])[-1]
            words = [cell for cell in cells if _is_wordy(cell.text) and cell.left < amount.left]
            if not words:
                continue
            named = (each for each in (words[-1], words[0]) if role_of(each.text))
            label = next(named, max(words if len(figures) > 1 else words[-2:], key=lambda each: len(each.text)))
            entry = self._entry(row, label, amount, role_of(label.text))
            values = [self._figures.value(cell.text) or Decimal(0) for cell in figures[-6:] if cell.left < amount.left]
            entry.is_priced = entry.role not in BARE_SUMS and _are_factors(values, entry.amount)
            entry.role = None if entry.is_priced else entry.role
            if is_money(amount.text) or not row.height or entry.role in BARE_SUMS:
                yield entry


def _are_factors(values: list[Decimal], amount: Decimal) -> bool:
    return any(gives(a, b, amount) for a, b in combinations(values, 2))


def _labels_over(cell: Cell, row: Row, above: list[Row]) -> list[Cell]:
    """The words right above a figure, with each further row of a wrapped label in turn."""
    labels: list[Cell] = []
    for upper in reversed(above):
        over = upper.under(cell)
        is_far = upper.gap_to(row) > 2.5 * row.height if row.height else upper is not above[-1]
        if is_far or (
            over
            and (not _is_wordy(over.text) or any(is_money(each.text) for each in upper.cells if each.left > over.left))
        ):
            break
        if over:
            labels.append(Cell(f"{over.text} {labels[-1].text}", over.left, over.right) if labels else over)
            row = upper
    return labels[::-1] if labels and role_of(labels[-1].text) in TOTALS else labels


def gives(quantity: Decimal, price: Decimal, amount: Decimal) -> bool:
    """Within what the rounding of all three allows."""
    return bool(quantity) and abs(abs(quantity * price) - abs(amount)) <= Decimal("0.01") + abs(amount) / 200


def _description(entry: Entry, words: list[Cell]) -> str:
    described = " ".join(filter(_is_wordy, (entry.text_under("description"), entry.text_under("destination"))))
    others = [each.text for each in words if each.text not in entry.text_under("line_type", "unit", "tax", *QUANTITIES)]
    return described or entry.text_under("number") or max(others, key=len, default="") or entry.text_under("line_type")

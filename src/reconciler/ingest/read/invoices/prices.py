"""Finds a line's quantity and unit price. Wrong ones would make a false claim, so doubtful ones are left out."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from reconciler.ingest.read.controls import number_in
from reconciler.ingest.read.invoices.dates import RANGE
from reconciler.ingest.read.invoices.entries import Entry, gives
from reconciler.ingest.read.invoices.figures import FIGURE, Figures
from reconciler.ingest.read.invoices.headers import QUANTITIES, Column
from reconciler.ingest.read.invoices.sums import grouped

MINUTE = "minute"

_IN_WORDS = re.compile(rf"(?<![\w.,])(\d[\d.,]*) ?([^\W\d][\w ]{{0,20}}?)? (?:@|x|\u00d7|at) ?({FIGURE})(?![\d%])")
_MINUTES = re.compile(r"(?i)\bmin(ute)?s?\b")
# A price may be in cents, or for a thousand, or for a minute where the quantity is in seconds.
_OTHER_UNITS = (60, 100, 1000, 10_000)


class Priced(NamedTuple):
    quantity: Decimal | None = None
    unit: str | None = None
    unit_price: Decimal | None = None

    def gives(self, amount: Decimal) -> bool:
        return (
            self.quantity is not None and self.unit_price is not None and gives(self.quantity, self.unit_price, amount)
        )

    def is_in_another_unit(self, amount: Decimal) -> bool:
        scaled = (amount * scale for n in _OTHER_UNITS for scale in (Decimal(1) / n, n))
        return not self.gives(amount) and any(self.gives(each) for each in scaled if abs(each) > Decimal("0.05"))


def prices_of(lines: list[Entry], figures: Figures) -> dict[Entry, Priced]:
    found = {}
    for table in grouped(lines, lambda line: line.header and tuple(line.header.names)):
        readings = {line: _readings(line, figures) for line in table}
        # Calls and minutes may both be listed. The one that is priced is the one that gives the amounts.
        fits = Counter(name for line in table for name, each in readings[line].items() if each.gives(line.amount))
        priced = sum(any(each.unit_price for each in reading.values()) for reading in readings.values())
        for line, each in readings.items():
            best = max(each, key=lambda name: (each[name].gives(line.amount), fits[name]), default=None)
            is_sure = best is not None and (
                (best[1] is not None and best[1].is_chosen) or 2 * fits[best] >= max(priced, 1)
            )
            found[line] = _if_sure(each[best], line, is_sure) if best else _in_words(line, figures)
    return found


def _readings(line: Entry, figures: Figures) -> dict[tuple[str, Column | None], Priced]:
    """By the two columns, the likeliest first."""
    if not line.header:
        return {}
    quantities = sorted(line.header.having(*QUANTITIES), key=lambda column: QUANTITIES.index(column.role or ""))
    counted = {c.cell.text: each for c in quantities if (each := _quantity(line, c, figures)).quantity is not None}
    measures = {column: figures.measure(line.texts.get(column, "")) for column in line.header.having("unit_price")}
    if any(unit == "%" for _, unit in measures.values()):
        return {}
    prices: dict[Column | None, Decimal | None] = {
        key: price for key, (price, _) in measures.items() if price is not None
    }
    return {
        (name, column): each._replace(unit_price=price)
        for name, each in counted.items()
        for column, price in (prices or {None: None}).items()
    }


def _quantity(line: Entry, column: Column, figures: Figures) -> Priced:
    text = line.texts.get(column, "")
    if re.fullmatch(r"[\d,]+(:\d\d){1,2}", text):
        is_hours = text.count(":") == 1 and re.search(r"(?i)\bh+:|\bhours", column.cell.text)
        return Priced((number_in(text.replace(",", ""), False) or Decimal(0)) / (1 if is_hours else 60), MINUTE)
    quantity, unit = figures.measure(text)
    unit = unit or line.text_under("unit")
    if quantity is not None and (column.role == "seconds" or re.search(r"(?i)\bsec", f"{unit} {column.cell.text}")):
        return Priced(quantity / 60, MINUTE)
    is_minutes = _MINUTES.search(unit) or (column.role == "minutes" and not unit)
    is_named = re.search(r"(?i)(calls|messages|segments|numbers|lines|dips|queries|hours)$", column.cell.text)
    return Priced(quantity, MINUTE if is_minutes else unit or (is_named[0].lower() if is_named else None))


def _in_words(line: Entry, figures: Figures) -> Priced:
    """Such as 120 min @ 0.01."""
    if not (found := _IN_WORDS.search(line.label)):
        return Priced()
    priced = Priced(
        figures.value(found[1]), MINUTE if _MINUTES.search(found[2] or "") else found[2], figures.value(found[3])
    )
    return (
        priced
        if priced.gives(line.amount) and re.search(r"@| at|[^\W\dx]", found[0][: found.start(3) - found.start()])
        else Priced()
    )


def _if_sure(priced: Priced, line: Entry, are_columns_sure: bool) -> Priced:
    """A product that is not the amount is the vendor's mistake only if nothing else in the row can explain it."""
    quantity, unit, price = priced
    if quantity is None or quantity * (price or 1) * line.amount < 0 or priced.is_in_another_unit(line.amount):
        return Priced(unit=unit)
    if priced.gives(line.amount):
        return priced
    assert line.header
    others = [
        line.texts.get(c, "")
        for c in line.header.columns[1:]
        if c.role in (None, "amount", "credit") and c is not line.header.amount
    ]
    is_explained = (
        line.tax or re.search(rf"{RANGE}|%", line.row.text, re.IGNORECASE) or re.search("[1-9]", "".join(others))
    )
    return priced if are_columns_sure and not is_explained else Priced(quantity, unit)

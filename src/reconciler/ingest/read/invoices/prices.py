"""Finds a line's quantity and unit price. Wrong ones would make a false claim, so doubtful ones are left out."""

import re
from collections import Counter
from decimal import Decimal
from itertools import product

from reconciler.ingest.read.controls import number_in
from reconciler.ingest.read.invoices.dates import RANGE
from reconciler.ingest.read.invoices.entries import Entry
from reconciler.ingest.read.invoices.figures import FIGURE, MINUTE, Figures, Priced
from reconciler.ingest.read.invoices.headers import QUANTITIES, Column
from reconciler.ingest.read.invoices.sums import grouped

_IN_WORDS = re.compile(rf"(?<![\w.,])(\d[\d.,]* ?[^\W\d]*) (?:@|at|(?<=[a-z] )[x\u00d7]) ?({FIGURE})(?![\d%])")


def prices_of(lines: list[Entry], figures: Figures) -> dict[Entry, Priced]:
    found = {}
    for table in grouped(lines, lambda line: line.header and line.header.names):
        readings = {line: _readings(line, figures) for line in table}
        # Calls and minutes may both be listed. The one that is priced is the one that gives the amounts.
        fits = Counter(name for line in table for name, each in readings[line].items() if each.gives(line.amount))
        count = sum(any(each.unit_price for each in reading.values()) for reading in readings.values())
        for line, each in readings.items():
            if best := max(each, key=lambda name: (each[name].gives(line.amount), fits[name]), default=None):
                is_chosen = line.header and any(column.is_chosen for column in line.header.having("unit_price"))
                is_sure = (is_chosen or 2 * fits[best] >= max(count, 1)) and not _may_have_more_factors(line)
                found[line] = each[best].checked(line.amount, is_sure)
            elif words := _IN_WORDS.search(line.label):  # such as 120 min @ 0.01
                priced = _quantity(words[1], "", figures)._replace(unit_price=figures.value(words[2]))
                found[line] = priced if priced.gives(line.amount) else Priced()
    return found


def _readings(line: Entry, figures: Figures) -> dict[tuple[str, str], Priced]:
    """By the names of the two columns, the likeliest first."""
    having = line.header.having if line.header else lambda *_: list[Column]()
    quantities = sorted(having(*QUANTITIES), key=lambda column: QUANTITIES.index(column.role or ""))
    prices = {column.cell.text: figures.measure(line.texts.get(column, "")) for column in having("unit_price")}
    found = {}
    for column, (name, (price, unit)) in product(quantities, prices.items() or [("", (None, ""))]):
        words = f"{column.cell.text} {line.text_under('unit')} {'minutes' * (column.role == 'minutes')}"
        priced = _quantity(line.texts.get(column, ""), words, figures)
        if priced.quantity is not None and unit != "%":
            found[column.cell.text, name] = priced._replace(unit_price=price)
    return found


def _quantity(text: str, words: str, figures: Figures) -> Priced:
    """`words` are those of its column, which give the unit where the text has none."""
    if re.fullmatch(r"[\d,]+(:\d\d){1,2}", text):
        is_hours = text.count(":") == 1 and re.search(r"(?i)\bh+:|\bhours", words)
        return Priced((number_in(text.replace(",", ""), False) or Decimal(0)) / (1 if is_hours else 60), MINUTE)
    quantity, unit = figures.measure(text)
    named = re.search(r"(?i)\b(sec|min|calls|messages|segments|numbers|lines|dips|queries|hours)", unit or words)
    unit = named[0].lower() if named else unit
    return Priced(
        quantity and quantity / (60 if unit == "sec" else 1), MINUTE if unit in ("sec", "min") else unit or None
    )


def _may_have_more_factors(line: Entry) -> bool:
    """Such as months, a part of a month, a discount, a connection fee or tax."""
    columns = line.header.having(None) + line.header.having("amount", "credit") if line.header else []
    others = [line.texts.get(column, "") for column in columns if column.cell.left > line.left]
    has_figure = any(re.search("[1-9]", text) and text != line.cell.text for text in others)
    return bool(has_figure or line.tax or re.search(rf"(?i){RANGE}|%", line.row.text))

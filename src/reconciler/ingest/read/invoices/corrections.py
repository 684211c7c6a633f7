"""Reads the table in which a person has corrected an invoice's reading.

It may have been saved by a spreadsheet, with another separator, decimal mark or order of dates.
"""

import re
from datetime import date
from decimal import Decimal
from typing import get_args

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.invoices.dates import Dates, Period, order_shown
from reconciler.ingest.read.invoices.figures import Figures
from reconciler.ingest.read.invoices.invoice import Invoice, Line
from reconciler.ingest.read.words import plain
from reconciler.settings.corrections import Correction
from reconciler.settings.reading import LineType

_TEXTS = ("section", "destination", "number", "unit", "reference")


def read_correction(correction: Correction) -> Invoice:
    name, text = correction
    delimiter = max(",;\t|", key=lambda each: len(re.findall(rf"(?im)^\W*(total|invoice \w+)[ \"]*[{each}]", text)))
    rows = [[cell.strip().removeprefix("'") for cell in cells_of(line, delimiter)] for line in text.splitlines()]
    start = next((at for at, row in enumerate(rows) if {"description", "amount"} <= set(map(plain, row))), len(rows))
    heading = {plain(row[0]): row[1] for row in rows[:start] if len(row) > 1}
    values = _Values(Figures((cell for row in rows for cell in row), None), Dates(order_shown(text, by_country=False)))

    invoice = Invoice(heading.get("invoice number"), currency=heading.get("currency") or None)
    ask = invoice.unless_unsure
    invoice.issued_on, invoice.period = (
        ask(lambda: values.day(heading, "invoice date")),
        ask(lambda: values.period(heading)),
    )
    invoice.total = ask(lambda: values.figure(heading, "total"))
    for number, cells in enumerate(rows[start + 1 :], start + 2):
        try:
            invoice.lines += (
                [values.line(dict(zip(map(plain, rows[start]), cells, strict=False)))] if any(cells) else []
            )
        except UnreadableFileError as error:
            invoice.questions.append(f"row {number}: {error}")
    empty = [label for label in ("Invoice number", "Total", "Checked by") if not heading.get(label.lower())]
    invoice.questions += [f"`{label}` is empty. Compare the table with the invoice, and fill it in." for label in empty]
    invoice.check("Correct the table.")
    invoice.questions = [f"in {name}, {question}" for question in invoice.questions]
    invoice.notes.append(f"It is read from {name}.")
    why = f"the lines come from {name}, which is kept as {correction.original}"
    invoice.left_out.append((1, f"Checked by {heading.get('checked by')}", why))
    return invoice


class _Values:
    def __init__(self, figures: Figures, dates: Dates) -> None:
        self._figures, self._dates = figures, dates

    def figure(self, row: dict[str, str], name: str) -> Decimal | None:
        if (text := row.get(name, "")) and (self._figures.value(text) is None or self._figures.is_unclear(text)):
            raise UnreadableFileError(f"the {name} is {text!r}. Write a plain number, such as 1250.00.")
        return self._figures.value(text)

    def day(self, row: dict[str, str], name: str) -> date | None:
        try:
            return self._dates.required(row[name]) if row.get(name) else None
        except UnreadableFileError:
            raise UnreadableFileError(f"the {name} is {row[name]!r}. Write it like 31 March 2026.") from None

    def period(self, row: dict[str, str]) -> Period | None:
        start, end = self.day(row, "period start"), self.day(row, "period end")
        if (start or end) and not (start and end and start <= end):
            raise UnreadableFileError("a period needs both its first and its last day, in that order.")
        return (start, end) if start and end else None

    def line(self, row: dict[str, str]) -> Line:
        amount, quantity, price = (self.figure(row, name) for name in ("amount", "quantity", "unit price"))
        if (line_type := row.get("type", "").lower()) not in ("", *get_args(LineType)):
            raise UnreadableFileError(f"the type is {line_type!r}. Use one of {', '.join(get_args(LineType))}.")
        if amount is None or (line_type == "credit" and amount > 0):
            raise UnreadableFileError("each row needs an amount, and a credit needs a minus sign.")
        page = int(row["page"]) if re.fullmatch(r"\d{1,6}", row.get("page", "")) else 1
        section, place, number, unit, reference = (row.get(name) or None for name in _TEXTS)
        described = (page, row.get("description", ""), amount, line_type or None, section, place, number)
        return Line(*described, quantity, unit, price, self.period(row), reference)

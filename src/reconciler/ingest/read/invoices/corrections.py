"""A small table of what was read, which a person corrects. The invoice is then loaded from the table."""

import csv
import hashlib
import io
import re
from decimal import Decimal
from pathlib import Path
from typing import get_args

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.invoice_words import plain
from reconciler.ingest.read.invoices.dates import Dates, Period, order_shown
from reconciler.ingest.read.invoices.figures import Figures
from reconciler.ingest.read.invoices.invoice import Invoice, Line
from reconciler.settings.corrections import HASH_LENGTH, Correction
from reconciler.settings.reading import LineType
from reconciler.text import exact, inert

_COLUMNS = (
    *("description", "type", "quantity", "unit", "unit price", "amount", "period start", "period end"),
    *("section", "destination", "number", "reference", "page"),
)


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:HASH_LENGTH]


def as_table(invoice: Invoice) -> str:
    def words(text: str | None) -> str:
        """A spreadsheet would drop the zeros from 0017, or make a date of 2026-03."""
        return f"'{text}" if text and re.fullmatch(r"[\d\W]+|\d+[eE]\d+", text) else inert(text or "")

    def figure(value: Decimal | None) -> str:
        text = "" if value is None else exact(round(value, 10))
        return f"{text}0" if re.search(r"\.\d{3}$", text) else text  # 1.250 could be read as 1250

    def days(period: Period | None) -> tuple[object, object]:
        return period or ("", "")

    start, end = days(invoice.period)
    rows: list[tuple[object, ...]] = [
        ("Checked by", "", "<- Compare this table with the invoice, correct it, and then write your name here"),
        ("Invoice number", words(invoice.invoice_id)),
        ("Invoice date", invoice.issued_on or "", "<- Write dates as 2026-03-31"),
        ("Period start", start, "<- Leave both empty if the invoice has no period"),
        ("Period end", end),
        ("Currency", words(invoice.currency if invoice.currency != "$" else None)),
        ("Total", figure(invoice.total), "<- This invoice's own charges with tax. The amounts below must add up to it"),
        (),
        _COLUMNS,
    ]
    for line in invoice.lines:
        priced = (figure(line.quantity), words(line.unit), figure(line.unit_price), figure(line.amount))
        more = map(words, (line.section, line.destination, line.number, line.reference))
        rows.append((words(line.description), line.line_type or "", *priced, *days(line.period), *more, line.line))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def read_correction(correction: Correction) -> Invoice:
    invoice = Invoice()
    with invoice.asking():
        _Table(correction.text).read_into(invoice)
        invoice.check_total("Correct the amounts or the total.")
    invoice.questions = [f"in {correction.name}, {question}" for question in invoice.questions]
    digest = hashlib.sha256(correction.text.encode()).hexdigest()
    invoice.left_out = [
        (1, text, f"the lines come from {correction.name} (SHA-256 {digest})") for _, text, _ in invoice.left_out
    ]
    invoice.notes.append(f"It is read from {correction.name}.")
    return invoice


class _Table:
    """It may have been saved by a spreadsheet, with another separator, decimal mark or order of dates."""

    def __init__(self, text: str) -> None:
        delimiter = max(
            ",;\t|", key=lambda each: len(re.findall(rf"(?im)^\W*(total|invoice \w+|description)\W?[{each}]", text))
        )
        rows = [[cell.strip().removeprefix("'") for cell in cells_of(line, delimiter)] for line in text.splitlines()]
        start = next((at for at, row in enumerate(rows) if {"description", "amount"} <= set(map(plain, row))), None)
        if start is None:
            raise UnreadableFileError("the row with the column names `description` and `amount` is missing.")
        self._heading = {plain(row[0]): row[1] for row in rows[:start] if len(row) > 1}
        self._lines = {
            number: dict(zip(map(plain, rows[start]), row, strict=False))
            for number, row in enumerate(rows[start + 1 :], start + 2)
            if any(row)
        }
        self._figures = Figures((cell for row in rows for cell in row), None)
        # The spreadsheet's order of day and month need not be the vendor's.
        self._dates = Dates(order_shown(" ".join(re.findall(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}", text))))

    def read_into(self, invoice: Invoice) -> None:
        heading = self._heading
        invoice.invoice_id, invoice.currency = heading.get("invoice number"), heading.get("currency") or None
        invoice.total = self._figure(heading, "total", "the heading")
        invoice.lines = [self._line(row, f"row {number}") for number, row in self._lines.items()]
        invoice.period = self._period(heading, "the heading")
        invoice.issued_on = self._dates.day(heading.get("invoice date", ""))
        if heading.get("invoice date") and not invoice.issued_on:
            raise UnreadableFileError("`Invoice date` is not a date. Write it as 2026-03-31.")
        for name in ("Invoice number", "Total", "Checked by"):
            if not heading.get(name.lower()):
                raise UnreadableFileError(f"`{name}` is empty. Compare the table with the invoice, and fill it in.")
        invoice.left_out.append((1, f"Checked by {heading['checked by']}", ""))

    def _figure(self, row: dict[str, str], name: str, place: str) -> Decimal | None:
        text = row.get(name, "")
        if text and (self._figures.value(text) is None or self._figures.is_unclear(text)):
            raise UnreadableFileError(f"{place} has {text!r} as its {name}. Write a plain number, such as 1250.00.")
        return self._figures.value(text)

    def _period(self, row: dict[str, str], place: str) -> Period | None:
        texts = row.get("period start", ""), row.get("period end", "")
        try:
            start, end = map(self._dates.day, texts)
        except UnreadableFileError:
            start = end = None
        if any(texts) and not (start and end and start <= end):
            raise UnreadableFileError(f"{place} has the period {' to '.join(texts)!r}. Write two dates, as 2026-03-31.")
        return (start, end) if start and end else None

    def _line(self, row: dict[str, str], place: str) -> Line:
        line_type, amount = row.get("type", "").lower(), self._figure(row, "amount", place)
        if line_type and line_type not in get_args(LineType):
            raise UnreadableFileError(
                f"{place} has the type {line_type!r}. Use one of {', '.join(get_args(LineType))}."
            )
        if amount is None:
            raise UnreadableFileError(f"{place} has no amount. Give it one, or delete the row.")
        if line_type == "credit" and amount > 0:
            raise UnreadableFileError(f"{place} is a credit, so write its amount with a minus sign.")
        return Line(
            int(row["page"]) if re.fullmatch(r"\d{1,6}", row.get("page", "")) else 1,
            row.get("description", ""),
            amount,
            line_type or None,
            quantity=self._figure(row, "quantity", place),
            unit_price=self._figure(row, "unit price", place),
            period=self._period(row, place),
            **{name: row.get(name) or None for name in ("section", "destination", "number", "unit", "reference")},
        )

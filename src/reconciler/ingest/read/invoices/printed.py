"""Reads a printed invoice whole. The reading is accepted only where the invoice's own sums confirm it."""

import re
from dataclasses import replace
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.dates import DATE, RANGE, Dates, order_shown
from reconciler.ingest.read.invoices.entries import Entry, entries_in
from reconciler.ingest.read.invoices.figures import Figures, Priced, currency_in
from reconciler.ingest.read.invoices.heading import Heading
from reconciler.ingest.read.invoices.invoice import Invoice, Line
from reconciler.ingest.read.invoices.prices import prices_of
from reconciler.ingest.read.invoices.roles import ACCOUNT, SUMS, TOTALS, role_of
from reconciler.ingest.read.invoices.rows import Row
from reconciler.ingest.read.invoices.sums import Sums, sum_of
from reconciler.ingest.read.invoices.tax import rates_in, with_tax_apart
from reconciler.ingest.read.invoices.totals import find_total
from reconciler.ingest.read.invoices.wrapping import with_whole_figures
from reconciler.ingest.read.words import bare, line_type_of, plain, says
from reconciler.settings.reading import Reading

_NUMBER = r"(\+?\(?\d(?:[ ().-]{0,2}\d){9,14})"
_NUMBER_RENTED = rf"(?i)[a-z -]*\b(?:did|ddi|tn|(?<!account )number|rental)\W+{_NUMBER}"
_REASONS = dict.fromkeys((*SUMS, "carried"), "it is a total or a subtotal") | {
    "balance": "it is an earlier balance, not a charge",
    "payment": "it is a payment, not a charge",
}


def read_printed(rows: list[Row], name: str, reading: Reading) -> Invoice:
    if not any(re.search(r"\d", row.text) for row in rows):
        return Invoice(questions=["it has no text, so it is empty or a scan. Ask the vendor for the original file."])
    skipped = _skipped(rows, reading)
    rows = [with_whole_figures(row) for row in rows if row not in skipped]
    figures = Figures((cell.text for row in rows for cell in row.cells), reading.decimal_mark)
    dates = Dates(order := reading.date_order or order_shown("\n".join(row.text for row in rows)))
    entries = entries_in(rows, reading, figures)
    for entry in entries:
        if entry.role in (None, "tax") and (stated := _stated_type(entry, reading)):
            entry.role, entry.stated_type = "tax" if stated == "tax" else None, stated
    in_tables = {(e.row.page, e.row.at) for e in entries if e.table and not e.role and "invoice" not in plain(e.label)}
    in_tables |= {(entry.row.page, entry.header.at) for entry in entries if entry.header and entry.header.lists_items}
    heading = Heading([row for row in rows if (row.page, row.at) not in in_tables], name, reading.fills(), dates)

    invoice = Invoice(left_out=[(row.line, row.text, why) for row, why in skipped.items()])
    ask = invoice.unless_unsure
    invoice.invoice_id, invoice.issued_on = ask(heading.number), ask(heading.issued_on)
    invoice.period = ask(lambda: heading.period(invoice.issued_on))
    invoice.vendor = ask(lambda: heading.text("vendor", "vendor")) if "vendor" in reading.fills() else None
    # Until its sums confirm a reading, these are the likeliest total and lines.
    invoice.total = next((e.amount for role in TOTALS for e in entries if e.role == role and e.amount), None)
    lines = _likely_lines(entries)
    lines = ask(lambda: _confirmed(rows, entries, figures, reading, heading.is_credit_note, invoice)) or lines
    if unclear := [cell.text for line in lines for cell in line.row.cells if figures.is_unclear(cell.text)]:
        invoice.questions.append(
            f"{unclear[0]!r} could have a decimal mark or a thousands separator, and no other number shows which. "
            "Set `decimal_mark: point` or `decimal_mark: comma` on the feed."
        )

    prices = prices_of(lines, figures)
    invoice.lines = [_line(line, prices.get(line, Priced()), dates, invoice) for line in lines]
    if not invoice.period and len(periods := {line.period for line in invoice.lines if not line.line_type}) == 1:
        invoice.period = periods.pop()
    stated = ask(lambda: heading.text("currency", "currency"))
    invoice.currency = _currency([] if "currency" in reading.columns else lines + entries[-20:], stated)
    invoice.check("Check the feed's `columns`.")
    if heading.is_credit_note:
        invoice.turn_into_credit(heading.reference(invoice.invoice_id))
    loaded = {line.origin for line in lines}
    for entry in (entry for entry in entries if entry.origin not in loaded):
        why = _REASONS.get(entry.role or "", "it repeats or explains other amounts")
        invoice.left_out.append((entry.row.line, entry.row.text, why))
    keys = {"columns": {field: {"label": label} for field, label in heading.labels.items()}, "date_order": order}
    invoice.keys = {key: value for key, value in (keys | invoice.keys).items() if value}
    return invoice


def _likely_lines(entries: list[Entry]) -> list[Entry]:
    lines = [entry for entry in entries if entry.role in (None, "tax") and entry.label and entry.amount]
    return [line for line in lines if line.table or line.role] if any(line.table for line in lines) else lines


def _skipped(rows: list[Row], reading: Reading) -> dict[Row, str]:
    texts = pa.array([row.text for row in rows], pa.string())
    fits = (pc.match_substring_regex(texts, each, ignore_case=True).to_pylist() for each in reading.skip_rows)
    skipped = {row: "it fits skip_rows" for row, *does in zip(rows, *fits, strict=True) if any(does)}
    for page in [list(page) for _, page in groupby(rows, lambda row: row.page)][1:]:
        if any(says(cell.text, "specimen") for row in page[:6] for cell in row.cells):
            skipped |= dict.fromkeys(page, "it is on a page that explains the bill with an example")
    return skipped


def _confirmed(
    rows: list[Row], entries: list[Entry], figures: Figures, reading: Reading, is_credit: bool, invoice: Invoice
) -> list[Entry]:
    if (label := reading.total) == "none":
        likely = _likely_lines(entries)
        if any(e.role in (*SUMS, *ACCOUNT) for e in entries) or len({e.table for e in likely if not e.role}) != 1:
            raise UnreadableFileError("`total: none` is only for an invoice with one table of lines and no totals.")
        invoice.total = sum_of(likely)
        return likely
    # The feed's label may leave out a date at the end.
    named = [entry for entry in entries if label and f"{plain(entry.label)} ".startswith(f"{plain(label)} ")]
    named = [entry for entry in named if bare(entry.label) == bare(label or "")] or named
    if label and not named and not is_credit:
        raise UnreadableFileError(f"it has no total named {label!r}. If the file is whole, correct the feed's `total`.")
    for entry in named:
        entry.role = entry.role if entry.role in TOTALS else "current"
    total, lines = find_total(entries, sums := Sums(entries, rates_in(rows, entries)), named)
    lines, invoice.total = with_tax_apart(lines, entries, sums, figures, reading.included_tax_percent), total.amount
    invoice.notes.append(f"The total is confirmed by {total}.")
    if role_of(label := re.split(rf"(?i){DATE}|\d", total.label)[0].strip(" :(")) in TOTALS and not is_credit:
        invoice.keys["total"] = label
    return lines


def _stated_type(entry: Entry, reading: Reading) -> str | None:
    fill, written = reading.fills().get("line_type"), "" if entry.is_mixed else entry.text_under("line_type")
    own = {word.lower(): ours for word, ours in fill.words.items()} if fill else {}
    written = own.get(written.lower()) or own.get("*") or written or (fill and fill.value) or ""
    return reading.type_of(entry.label, entry.section) or line_type_of(written)


def _line(entry: Entry, priced: Priced, dates: Dates, invoice: Invoice) -> Line:
    line_type = {"tax": "tax", "rounding": "surcharge"}.get(entry.role or "")
    line = Line(entry.row.line, entry.label or entry.section, entry.amount, line_type, entry.section or None)
    if line_type:
        return line
    number = re.fullmatch(_NUMBER, entry.text_under("number"))
    number = number or (re.fullmatch(_NUMBER_RENTED, entry.label) if priced.quantity in (None, 1) else None)
    # Rent is often billed a month ahead of the calls.
    near = invoice.period[1] if invoice.period else invoice.issued_on
    ranges = [text for text in (entry.row.text, entry.section) if re.search(RANGE, text, re.IGNORECASE)]
    texts = [f"{entry.text_under('period_start')} - {entry.text_under('period_end')}", entry.text_under("period")]
    period = invoice.unless_unsure(lambda: next(filter(None, (dates.period(t, near) for t in texts + ranges)), None))
    return replace(
        line,
        line_type="credit" if entry.stated_type and entry.amount < 0 else entry.stated_type,
        destination=entry.text_under("destination") or None,
        number=number[1] if number and not entry.is_mixed else None,
        period=period if period and period[0] <= period[1] else None,
        reference=entry.text_under("reference") or None if entry.amount < 0 else None,
        **priced._asdict(),
    )


def _currency(entries: list[Entry], stated: str | None) -> str | None:
    """A bare $ says least."""
    texts = [f"{e.cell.text} {e.header.amounts[0].cell.text if e.header else ''}" for e in entries[:20]]
    texts += [f"{entry.label} {entry.cell.text}" for entry in entries if entry.role in TOTALS]
    found = [*map(currency_in, texts), stated and (currency_in(stated) or stated.upper())]
    return min(filter(None, found), key=lambda each: each == "$", default=None)

"""Reads a printed invoice whole. The reading is accepted only where the invoice's own sums confirm it."""

import re
from dataclasses import replace
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoice_words import meaning, plain, says
from reconciler.ingest.read.invoices.dates import DATE, RANGE, Dates, Period, inclusive, order_shown
from reconciler.ingest.read.invoices.entries import ACCOUNT, SUMS, TOTALS, Entry, entries_in, role_of
from reconciler.ingest.read.invoices.figures import Figures, currency_in
from reconciler.ingest.read.invoices.heading import Heading
from reconciler.ingest.read.invoices.invoice import Invoice, Line
from reconciler.ingest.read.invoices.prices import Priced, prices_of
from reconciler.ingest.read.invoices.rows import Row
from reconciler.ingest.read.invoices.sums import Sums, sum_of
from reconciler.ingest.read.invoices.tax import rates_in, with_tax_apart
from reconciler.ingest.read.invoices.totals import find_total, named_by_feed
from reconciler.ingest.read.invoices.wrapping import with_whole_figures
from reconciler.settings.reading import Reading

_NUMBER = r"\+?\(?\d(?:[ ().-]{0,2}\d){9,14}"
_NUMBER_RENTED = re.compile(rf"(?i)[a-z -]*\b(?:did|ddi|tn|(?<!account )number|rental)\W+({_NUMBER})")
_REASONS = {
    **dict.fromkeys(SUMS, "it is a total or a subtotal"),
    "carried": "it is a sum carried between pages",
    "balance": "it is an earlier balance, not a charge",
    "payment": "it is a payment, not a charge",
    "note": "it is for information, and is not a charge",
}


def read_printed(all_rows: list[Row], name: str, reading: Reading) -> Invoice:
    if not any(re.search(r"\d", row.text) for row in all_rows):
        return Invoice(questions=["it has no text, so it is probably a scan. Ask the vendor for the original file."])
    invoice = Invoice()
    rows = list(map(with_whole_figures, _rows_that_count(all_rows, reading, invoice)))
    figures = Figures((cell.text for row in rows for cell in row.cells), reading.decimal_mark)
    order = reading.date_order or order_shown("\n".join(row.text for row in rows))
    entries = entries_in(rows, reading, figures)
    for entry in entries:
        if entry.role in (None, "tax") and (stated := _stated_type(entry, reading)):
            entry.role, entry.stated_type = "tax" if stated == "tax" else None, stated
    heading = Heading(_outside_tables(rows, entries), name, reading.fills(), Dates(order), invoice)
    heading.read()

    lines = [entry for entry in entries if entry.role in (None, "tax") and entry.label and entry.amount]
    lines = [line for line in lines if line.table or line.role] if any(line.table for line in lines) else lines
    invoice.total = next((e.amount for role in TOTALS for e in entries if e.role == role and e.amount), None)
    with invoice.asking():
        lines = _confirmed_lines(rows, entries, lines, reading, heading.is_credit_note, invoice)
    if unclear := [cell.text for line in lines for cell in line.row.cells if figures.is_unclear(cell.text)]:
        invoice.questions.append(
            f"{unclear[0]!r} could have a decimal mark or a thousands separator, and no other number shows which. "
            "Set `decimal_mark: point` or `decimal_mark: comma` on the feed."
        )

    prices = prices_of(lines, figures)
    for entry in lines:
        period = None
        with invoice.asking():
            period = _own_period(entry, Dates(order), invoice)
        invoice.lines.append(_line(entry, prices[entry], period, reading))
    if not invoice.period and len(periods := {line.period for line in invoice.lines if not line.line_type}) == 1:
        invoice.period = periods.pop()
    if "currency" not in reading.columns:
        invoice.currency = _currency(lines, entries, invoice.currency)
    if heading.is_credit_note:
        invoice.turn_into_credit(heading.reference)

    loaded = {line.origin for line in lines}
    for entry in entries:
        if entry.origin not in loaded:
            why = _REASONS.get(
                entry.role or "", "it repeats or explains other amounts" if entry.amount else "it is zero"
            )
            invoice.left_out.append((entry.row.line, entry.row.text, why))
    columns = {field: {"label": label} for field, label in heading.labels.items()}
    invoice.keys = {
        key: value for key, value in ({"columns": columns, "date_order": order} | invoice.keys).items() if value
    }
    return invoice


def _rows_that_count(rows: list[Row], reading: Reading, invoice: Invoice) -> list[Row]:
    texts = pa.array([row.text for row in rows], pa.string())
    fits = (pc.match_substring_regex(texts, each, ignore_case=True).to_pylist() for each in reading.skip_rows)
    skipped = {row: "it fits skip_rows" for row, *does in zip(rows, *fits, strict=True) if any(does)}
    for page in [list(page) for _, page in groupby(rows, lambda row: row.page)][1:]:
        if any(says(cell.text, "specimen") for row in page[:6] for cell in row.cells):
            skipped |= dict.fromkeys(page, "it is on a page that explains the bill with an example")
    invoice.left_out += [(row.line, row.text, why) for row, why in skipped.items()]
    return [row for row in rows if row not in skipped]


def _outside_tables(rows: list[Row], entries: list[Entry]) -> list[Row]:
    """Without the rows from each table's first line to its last."""
    spans: dict[tuple[int, str], list[tuple[int, float]]] = {}
    for entry in entries:
        if entry.table and entry.role is None and entry.label and not plain(entry.label).startswith("invoice"):
            spans.setdefault((entry.table, entry.row.page), []).append((entry.row.line, entry.row.top))
    by_page = {
        page: [(at[0], at[-1]) for _, at in part] for page, part in groupby(spans.items(), lambda each: each[0][1])
    }
    return [row for row in rows if not any(a <= (row.line, row.top) <= b for a, b in by_page.get(row.page, []))]


def _confirmed_lines(
    rows: list[Row],
    entries: list[Entry],
    unchecked: list[Entry],
    reading: Reading,
    is_credit_note: bool,
    invoice: Invoice,
) -> list[Entry]:
    if reading.total == "none":
        if other := next((entry for entry in entries if entry.role in (*SUMS, *ACCOUNT)), None):
            raise UnreadableFileError(
                f"the feed says `total: none`, but the invoice has {other.named}. Remove that key."
            )
        if len({line.table for line in unchecked if not line.role}) != 1:
            raise UnreadableFileError("with `total: none`, the invoice must have exactly one table of lines.")
        invoice.total = sum_of(unchecked)
        return unchecked
    named = named_by_feed(entries, reading.total) if reading.total else []
    if reading.total and not named and not is_credit_note:
        raise UnreadableFileError(
            f"it has no total named {reading.total!r}. If the file is whole, correct the feed's `total`."
        )
    rates = rates_in(rows, entries)
    sums = Sums(entries, rates)
    total, details = find_total(entries, sums, named)
    invoice.total = total.amount
    lines = with_tax_apart(details.lines, entries, sums, rates, reading.included_tax_percent)
    invoice.notes.append(f"The total is confirmed by {total.named}.")
    label = re.split(rf"{DATE}|\d", total.label, flags=re.IGNORECASE)[0].strip(" :(")
    if role_of(label) in TOTALS and not is_credit_note:
        invoice.keys["total"] = label
    return lines


def _stated_type(entry: Entry, reading: Reading) -> str | None:
    if by_feed := reading.type_of(entry.label, entry.section):
        return by_feed
    fill, written = reading.fills().get("line_type"), entry.text_under("line_type")
    own = {word.lower(): ours for word, ours in fill.words.items()} if fill else {}
    return meaning("types", plain(own.get(written.lower()) or own.get("*") or written or (fill and fill.value) or ""))


def _line(entry: Entry, priced: Priced, period: Period | None, reading: Reading) -> Line:
    line_type = {"tax": "tax", "rounding": "surcharge"}.get(entry.role or "") or _stated_type(entry, reading)
    line = Line(entry.row.line, entry.label or entry.section, entry.amount, line_type, entry.section or None)
    if entry.role in ("tax", "rounding"):
        return line
    number = entry.text_under("number")
    if not re.fullmatch(_NUMBER, number):
        number = found[1] if priced.quantity in (None, 1) and (found := _NUMBER_RENTED.fullmatch(entry.label)) else ""
    return replace(
        line,
        line_type="credit" if line.line_type and entry.amount < 0 else line.line_type,
        destination=entry.text_under("destination") or None,
        number=number or None,
        period=period,
        reference=entry.text_under("reference") or None if entry.amount < 0 else None,
        **priced._asdict(),
    )


def _own_period(entry: Entry, dates: Dates, invoice: Invoice) -> Period | None:
    """Rent is often billed a month ahead of the calls."""
    near = invoice.period[1] if invoice.period else invoice.issued_on
    start, end = (dates.day(entry.text_under(role)) for role in ("period_start", "period_end"))
    ranges = (text for text in (entry.row.text, entry.section) if re.search(RANGE, text, re.IGNORECASE))
    periods = (dates.period(text, near) for text in (entry.text_under("period"), *ranges))
    found = inclusive(start, end) if start and end else next(filter(None, periods), None)
    return found if found and found[0] <= found[1] else None


def _currency(lines: list[Entry], entries: list[Entry], labelled: str | None) -> str | None:
    """A bare $ says least."""
    texts = [f"{line.cell.text} {line.header.amount.cell.text if line.header else ''}" for line in lines[:20]]
    texts += [f"{entry.label} {entry.cell.text}" for entry in entries if entry.role in TOTALS][:5]
    return min(filter(None, [*map(currency_in, texts), labelled]), key=lambda each: each == "$", default=None)

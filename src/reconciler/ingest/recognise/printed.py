"""Knows a printed or electronic invoice, shows how it is read, and proposes a feed that reads the next ones."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.headers import header_in
from reconciler.ingest.read.invoices.heading import labelled
from reconciler.ingest.read.invoices.invoice import Invoice
from reconciler.ingest.read.invoices.pdf import is_pdf
from reconciler.ingest.read.invoices.reader import is_xml_invoice, read_invoice
from reconciler.ingest.read.invoices.roles import TOTALS, role_of
from reconciler.ingest.read.invoices.rows import row_of
from reconciler.ingest.read.invoices.sheets import sheet_rows
from reconciler.ingest.read.words import folded, pattern, says
from reconciler.ingest.recognise.tables import Table
from reconciler.ingest.recognise.trial import reading_of
from reconciler.settings.corrections import Correction, corrections_for, hash_of
from reconciler.settings.reading import INVOICE_FORMATS, Reading
from reconciler.text import aligned, counted, exact

LINES_SHOWN = 200
BY_HAND = "To correct the reading by hand, run this command on the file with --table."

_ANY = Reading(kind="invoice", format="pdf")
_NAMES = f"{pattern('parts', 'invoice')}|{pattern('parts', 'credit_note')}"


class Printed(NamedTuple):
    path: Path
    format: str
    invoice: Invoice
    tables: int = 0  # with different headers, in a workbook or text


def _in_inbox(path: Path) -> tuple[str, dict[str, Correction]]:
    """The file's name, and the tables that correct a file of that name, if it is in a workspace."""
    if inbox := next((folder for folder in path.absolute().parents if folder.name == "inbox"), None):
        name = path.absolute().relative_to(inbox).as_posix()
        return name, corrections_for(inbox.parent, glob.escape(name))
    return path.name, {}


def read_as(path: Path, reading: Reading = _ANY) -> Invoice:
    name, corrections = _in_inbox(path)
    return read_invoice(path, name, reading.model_copy(update={"corrections": corrections}))


def whole_document(path: Path) -> Printed | None:
    """A PDF, an XML invoice, or any file for which a person has filled in a table, such as a photo."""
    is_xml, corrections = is_xml_invoice(path), _in_inbox(path)[1]
    if is_xml or is_pdf(path) or (corrections and hash_of(path) in corrections):
        return Printed(path, "xml" if is_xml else "pdf", read_as(path))
    return None


def printed_sheet(path: Path, tables: list[Table], form: str) -> Printed | None:
    """A sheet or text with an invoice's number or title above its lines."""
    start = [row for table in tables for at, cells in enumerate(table.start) if (row := row_of(at, table.label, cells))]
    heading = [row for row in start if not header_in(row, _ANY)]
    labels = [folded(found.label) for fact in ("invoice_id", "credit_note_id") for found in labelled(heading, fact)]
    is_titled = any(says(cell.text, "title") for row in heading[:10] for cell in row.cells)
    is_numbered = any(re.match(_NAMES, label) for label in labels)
    if len(labels) > 10 or not (
        is_titled or is_numbered or any(re.match("bill|statement|doc", each) for each in labels)
    ):
        return None
    try:
        rows = sheet_rows(path, _ANY)
    except UnreadableFileError:
        return None
    has_total = any(role_of(cell.text) in TOTALS for row in rows[:50] + rows[-50:] for cell in row.cells[:-1])
    headers = {header.names for row in rows if (header := header_in(row, _ANY))}
    return Printed(path, form, read_as(path), len(headers)) if has_total or (headers and is_numbered) else None


def printed_keys(alike: Sequence[Printed]) -> dict[str, Any]:
    """The labels and the order of dates are stated, so that the next invoice is read the same way or stopped."""
    keys: dict[str, Any] = {"kind": "invoice", "format": alike[0].format}
    for each in alike:
        keys |= {key: value for key, value in each.invoice.keys.items() if key not in keys}
    if keys["format"] not in INVOICE_FORMATS and "total" not in keys:
        # A feed is known to be of printed invoices by its `total`, or by this label.
        keys["columns"] = {"invoice_id": {"label": "Invoice Number"}} | keys.get("columns", {})
    return keys


def tried(alike: Sequence[Printed], keys: dict[str, Any]) -> tuple[Invoice, list[str]]:
    """The first invoice as this feed reads it, and the questions on all of them."""
    invoices = [read_as(each.path, reading_of(keys)) for each in alike]
    asked = [
        f"{each.path.name}: {question}"
        for each, read in zip(alike, invoices, strict=True)
        for question in read.questions
    ]
    return invoices[0], asked


def shown(invoice: Invoice) -> list[str]:
    """The heading and the lines, as far as they were read."""
    heading = {
        "Invoice number": invoice.invoice_id or "not found",
        "Invoice date": invoice.issued_on or "not found",
        "Period": " to ".join(map(str, invoice.period)) if invoice.period else "not found",
        "Currency": invoice.currency or "not found, so the vendor's is used",
        "Total": "not found" if invoice.total is None else exact(invoice.total),
    }
    table = [("line", "description", "section", "type", "period", "quantity", "unit", "unit price", "amount")]
    for line in invoice.lines[:LINES_SHOWN]:
        quantity, price = (
            "" if each is None else f"{round(each, 8).normalize():f}" for each in (line.quantity, line.unit_price)
        )
        period = " to ".join(map(str, line.period)) if line.period and line.period != invoice.period else ""
        words = (str(line.line), line.description[:60], (line.section or "")[:30], line.line_type or "", period)
        table.append((*words, quantity, line.unit or "", price, exact(line.amount)))
    columns = [column for column in zip(*table, strict=True) if any(column[1:])]
    figures = [at for at, column in enumerate(columns) if column[0] in ("quantity", "unit price", "amount")]
    more = f" The first {LINES_SHOWN} are shown." * (len(invoice.lines) > LINES_SHOWN)
    total = f"{counted(len(invoice.lines), 'line')}, with a sum of {exact(invoice.sum_of_lines)}.{more}"
    found = [f"{name + ':':16}{value}" for name, value in heading.items()]
    found += ["", *aligned(list(zip(*columns, strict=True)), figures), "", total, *invoice.notes]
    if invoice.questions:
        return [*found, f"This reading is NOT confirmed, and the invoice will not load until it is. {BY_HAND}"]
    if not all(line.line_type for line in invoice.lines):
        found.append("A line with no type gets one from its words when you run. To state it, use `line_types`.")
    if not invoice.period and not any(line.period for line in invoice.lines):
        found.append("With no period, its usage is not compared with CDRs, unless the feed has a `default_period`.")
    return found

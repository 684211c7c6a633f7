"""Reads an invoice from the best that there is: a person's corrected table, its XML, or its printed text."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from reconciler.apart import StoppedError, run_apart
from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fills import stated_value
from reconciler.ingest.read.invoices.corrections import read_correction
from reconciler.ingest.read.invoices.dates import Dates
from reconciler.ingest.read.invoices.electronic import is_electronic, read_electronic
from reconciler.ingest.read.invoices.invoice import Invoice
from reconciler.ingest.read.invoices.pdf import is_pdf, pdf_in
from reconciler.ingest.read.invoices.printed import read_printed
from reconciler.ingest.read.invoices.sheets import sheet_rows
from reconciler.settings.corrections import hash_of
from reconciler.settings.reading import Reading

MAX_MIB = 50
MAX_SECONDS = 30
MAX_MEMORY_GIB = 1

_SMALLER = "Ask the vendor for the invoice without its call details."


def is_xml_invoice(path: Path) -> bool:
    with path.open("rb") as file:
        return is_electronic(file.read(65536))


def invoice_table(path: Path, name: str, reading: Reading) -> pa.Table:
    if questions := (invoice := read_invoice(path, name, reading)).questions:
        advice = "To see how it was read, run `reconciler inspect` on the file. Add --table to correct that by hand."
        raise UnreadableFileError(f"{' Also, '.join(questions[:3])} {advice}")
    return invoice.table()


def read_invoice(path: Path, name: str, reading: Reading) -> Invoice:
    """Raises UnreadableFileError if the file cannot be opened. Any other doubt is among the invoice's questions."""
    if reading.corrections and (correction := reading.corrections.get(hash_of(path))):
        return read_correction(correction)
    if not (is_pdf(path) or is_xml_invoice(path) or reading.format == "xml"):
        return read_printed(sheet_rows(path, reading), name, reading)
    if path.stat().st_size > MAX_MIB << 20:
        raise UnreadableFileError(f"it is larger than the limit of {MAX_MIB} MiB. {_SMALLER}")
    try:
        # A few bytes of PDF can unpack or repeat without end, and the parsers have no limits of their own.
        return run_apart(partial(_pdf_or_xml, path, name, reading), MAX_SECONDS, MAX_MEMORY_GIB)
    except StoppedError as error:
        raise UnreadableFileError(f"reading it {error}. {_SMALLER}") from None


def _pdf_or_xml(path: Path, name: str, reading: Reading) -> Invoice:
    rows, attached = pdf_in(path) if is_pdf(path) else (None, [])
    xml = path.read_bytes() if rows is None else next(filter(is_electronic, attached), None)
    if xml is None:
        return read_printed(rows or [], name, reading)
    invoice = read_electronic(xml)
    invoice.lines = [replace(e, line_type=reading.type_of(e.description) or e.line_type) for e in invoice.lines]
    fills = {field: fill for field, fill in reading.fills().items() if fill.value or fill.file_name}
    if not invoice.period and fills.keys() >= {"period_start", "period_end"}:
        start, end = (stated_value(field, fills[field], name, []) for field in ("period_start", "period_end"))
        invoice.period = Dates(reading.date_order).between(start, end, invoice.issued_on)
    return invoice

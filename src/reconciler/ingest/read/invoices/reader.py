"""Reads an invoice from the best that there is: a person's corrected table, its XML, or its printed text."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fills import stated_value
from reconciler.ingest.read.invoices.corrections import hash_of, read_correction
from reconciler.ingest.read.invoices.dates import Dates
from reconciler.ingest.read.invoices.electronic import is_electronic, read_electronic
from reconciler.ingest.read.invoices.heading import period_of
from reconciler.ingest.read.invoices.invoice import Invoice
from reconciler.ingest.read.invoices.pdf import is_pdf, read_pdf
from reconciler.ingest.read.invoices.printed import read_printed
from reconciler.ingest.read.invoices.sheets import sheet_rows
from reconciler.settings.reading import Reading


def is_xml_invoice(path: Path) -> bool:
    with path.open("rb") as file:
        return is_electronic(file.read(65536))


def invoice_table(path: Path, name: str, reading: Reading) -> pa.Table:
    invoice = read_invoice(path, name, reading)
    if invoice.questions:
        raise UnreadableFileError(
            f"{' Also, '.join(invoice.questions[:3])} To see how it was read, run `reconciler inspect` on the file. "
            "Add --table to correct the reading by hand."
        )
    return invoice.table()


def read_invoice(path: Path, name: str, reading: Reading) -> Invoice:
    """Raises UnreadableFileError if the file cannot be opened. Any other doubt is among the invoice's questions."""
    if reading.corrections and (correction := reading.corrections.get(hash_of(path))):
        invoice = read_correction(correction)
    elif is_pdf(path):
        rows, attachments = read_pdf(path)
        xml = next(filter(is_electronic, attachments), None)
        invoice = _electronic(xml, name, reading) if xml else read_printed(rows, name, reading)
    elif reading.format == "xml" or is_xml_invoice(path):
        invoice = _electronic(path, name, reading)
    else:
        invoice = read_printed(sheet_rows(path, reading), name, reading)
    if not invoice.questions and not invoice.lines:
        invoice.questions.append("it has no lines with an amount.")
    if (
        not invoice.questions
        and not invoice.issued_on
        and not all(line.period or invoice.period for line in invoice.lines)
    ):
        invoice.questions.append("it has neither a date nor a period. Give `issued_on` under the feed's `columns`.")
    return invoice


def _electronic(source: Path | bytes, name: str, reading: Reading) -> Invoice:
    invoice = read_electronic(source)
    invoice.notes.append("It is read from its XML.")
    fills = {field: fill for field, fill in reading.fills().items() if fill.value or fill.file_name}
    if not invoice.period and fills.keys() >= {"period_start", "period_end"}:
        with invoice.asking():
            start, end = (stated_value(field, fills[field], name, []) for field in ("period_start", "period_end"))
            invoice.period = period_of(start, end, Dates(reading.date_order), invoice.issued_on)
    invoice.lines = [
        replace(line, line_type=reading.type_of(line.description) or line.line_type) for line in invoice.lines
    ]
    return invoice

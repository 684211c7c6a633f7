"""Whole invoices in common layouts, printed as PDFs."""

import io
import re
from decimal import Decimal
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from reconciler.ingest.read.invoices.pdf import pdf_in
from reconciler.ingest.read.invoices.printed import read_printed
from reconciler.settings.reading import Reading

_, *CASES = (Path(__file__).parent / "layouts" / "printed.txt").read_text().split("\n=== ")


def printed(text):
    """Words are aligned left and figures right, in a font whose letters differ in width."""
    canvas = Canvas(data := io.BytesIO())
    for page in text.replace("₹", "Rs").split("\n---\n"):
        for number, row in enumerate(page.splitlines()):
            for cell in re.finditer(r"\S+( \S+)*", row.replace("*", " ")):
                canvas.setFont("Helvetica-Bold" if "*" in row[: cell.start() + 1] else "Helvetica", 8)
                if re.fullmatch(r"[^a-z]*\d[^a-z]*", cell[0]):
                    canvas.drawRightString(20 + 5 * cell.end(), 800 - 12 * number, cell[0])
                else:
                    words = cell[0].translate(str.maketrans("śćżół", "sczol"))
                    canvas.drawString(20 + 5 * cell.start(), 800 - 12 * number, words)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def test_letters_that_are_spaced_out_stay_one_word():
    canvas = Canvas(data := io.BytesIO())
    canvas.drawString(50, 800, "INVOICE No 20417", charSpace=2.5)
    canvas.save()
    assert pdf_in(data.getvalue()).rows[0].text.split() == ["INVOICE", "No", "20417"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition(" | ")[0])
def test_an_invoice_is_read_with_no_question_and_so_is_the_next(case):
    title, _, text = case.partition("\n")
    _, number, issued_on, total, tax = title.split(" | ")
    rows = pdf_in(printed(text)).rows
    invoice = read_printed(rows, "bill.pdf", Reading(kind="invoice", format="pdf"))
    assert invoice.questions == []
    assert (invoice.invoice_id, str(invoice.issued_on), invoice.sum_of_lines) == (number, issued_on, Decimal(total))
    assert sum(line.amount for line in invoice.lines if line.line_type == "tax") == Decimal(tax)
    again = read_printed(rows, "bill.pdf", Reading(kind="invoice", format="pdf", **invoice.keys))
    assert (again.questions, again.lines, again.period) == ([], invoice.lines, invoice.period)

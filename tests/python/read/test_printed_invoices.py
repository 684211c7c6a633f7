"""Invoices as they are printed. All are made up, and a workbook reads as the delimited text here does."""

import io
import re
import zlib
from datetime import date

import pytest
import yaml
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from reconciler.cli import main
from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices import pdf
from reconciler.ingest.read.invoices.corrections import read_correction
from reconciler.ingest.read.invoices.dates import Dates
from reconciler.ingest.read.invoices.reader import read_invoice
from reconciler.ingest.recognise.one_invoice import as_table
from reconciler.settings.corrections import Correction
from reconciler.settings.reading import Reading

HEADING = "Invoice No:|A-17\nInvoice Date:|3 Dec 2026\nBilling Period:|November 2026\n"
HEADER = "Description|Qty|Rate|Amount\n"
CALLS = "Outbound calls|1000|0.01|10.00\n"


@pytest.fixture
def printed(read):
    def printed(body, heading=HEADING, **keys):
        return read(heading + body, "invoice", **{"format": "pdf", "delimiter": "|"} | keys)

    return printed


# Each line is its amount, after its type where the invoice's structure states one.
AMOUNTS = {
    "sections and their sums": (
        f"{HEADER}Usage\nCuba|10|0.5|5.00\nTotal usage|||5.00\nMonthly charges\nE911|2|1|2.00\n|||2.00\n"
        "Taxes\nState levy|||1.00\nTotal taxes|||1.00\nTotal|||8.00",
        "5, 2, tax 1",
    ),
    "a statement of account": (
        f"{HEADER}Previous balance|||90.00\nPayment - thank you|||80.00\n{CALLS}Amount due|||20.00",
        "10",
    ),
    "a payment under another name": (
        f"{HEADER}Opening balance|||90.00\nGiro 4471|||-80.00\n{CALLS}Amount due|||20.00",
        "10",
    ),
    "a balance under another name": (f"{HEADER}October|||90.00\nPayment|||-80.00\n{CALLS}Amount due|||20.00", "10"),
    "an adjustment to the account": (
        "Previous balance|Payments|Adjustments|Current charges|Total due\n90.00|(80.00)|(5.00)|10.00|15.00\n"
        f"{HEADER}{CALLS}",
        "10",
    ),
    "a deposit after the total": (
        f"{HEADER}{CALLS}VAT|||2.00\nInvoice total|||12.00\nGiro|||5.00\nTo pay|||7.00",
        "10, tax 2",
    ),
    "credits": (
        f"{HEADER}{CALLS}Outage|||(1.00)\nGoodwill|||2.00 CR\nRebate|||3.00-\nAdjustment|||0.50\nTotal|||4.50",
        "10, -1, -2, -3, 0.5",
    ),
    "a credit with no sign": (f"{HEADER}{CALLS}Less discount|||2.00\nTotal|||8.00", "10, -2"),
    "a credit note with no sign": (
        f"Credit Note\n{HEADER}{CALLS}VAT|||2.00\nTotal credit|||12.00",
        "credit -10, tax -2",
    ),
    "a summary that alone has the tax": (
        f"Voice|15.00\nSales tax|1.20\nTotal new charges|16.20\n{HEADER}{CALLS}Inbound calls|500|0.01|5.00",
        "tax 1.2, 10, 5",
    ),
    "a summary with a table for each line": (
        f"Voice|15.00\nRent|4.00\nTotal new charges|19.00\nVoice\n{HEADER}{CALLS}Inbound|500|0.01|5.00\nTotal|||15.00\n"
        "Rent\nItem|Amount\nTrunk|3.00\nNumber|1.00\nTotal|4.00",
        "10, 5, 3, 1",
    ),
    "a group above its members": (f"{HEADER}Voice|||15.00\n{CALLS}Inbound calls|500|0.01|5.00\nTotal|||15.00", "10, 5"),
    "a line that is charged twice": (f"{HEADER}{CALLS}{CALLS}Total|||20.00", "10, 10"),
    "calls behind their sum": (
        f"{HEADER}{CALLS}Total|||10.00\nDate|Time|Number|Cost\n30/11/2026|10:15|02079460001|6.00\n"
        "30/11/2026|10:19|02079460001|4.00",
        "10",
    ),
    "a table of earlier months": (
        f"{HEADER}{CALLS}Amount of this bill|||10.00\nMonth|Amount\nSeptember|30.00\nOctober|20.00\nTotal|50.00",
        "10",
    ),
    "a total before tax": (
        f"{HEADER}{CALLS}Current charges|||10.00\nTotal VAT 20%|||2.00\nTotal GBP|||12.00",
        "10, tax 2",
    ),
    "sums with unknown names": (
        f"{HEADER}{CALLS}Rent|1|5|5.00\nAlpha|||15.00\nVAT|||3.00\nOmega|||18.00",
        "10, 5, tax 3",
    ),
    "tax in a column": ("Item|Net|GST|Gross\nCalls|10.00|1.00|11.00\nAmount payable|||11.00", "10, tax 1"),
    "tax in a column before the net amount": ("Item|VAT|Amount\nCalls|2.00|10.00\nTotal||12.00", "10, tax 2"),
    "gross lines above a net subtotal": (
        "Item|Net|VAT|Gross\nCalls|10.00|2.00|12.00\nSubtotal|||10.00\nVAT|||2.00\nTotal|||12.00",
        "10, tax 2",
    ),
    "tax as a rate only": (f"{HEADER}{CALLS}Subtotal|||10.00\nSales tax|||8%\nTotal|||10.80", "10, tax 0.8"),
    "a table of taxes": (
        f"{HEADER}{CALLS}Books|1|20|20.00\nRate|Net|VAT|Gross\n"
        "20%|10.00|2.00|12.00\n5%|20.00|1.00|21.00\nTotal due|||33.00",
        "10, 20, tax 2, tax 1",
    ),
    "prices that include tax": (
        "Item|Amount\nCalls|12.00\nRent|24.00\nTotal|36.00\nof which VAT 20%|6.00",
        "10, 20, tax 6",
    ),
    "prices that include two rates of tax": (
        "Item|VAT %|Amount\nCalls|20%|12.00\nBooks|5%|21.00\nTotal||33.00\nIncludes VAT||3.00",
        "10, 20, tax 3",
    ),
    "a charge that names its tax": (f"{HEADER}Support (VAT 20%)|||10.00\nVAT 20%|||2.00\nTotal|||12.00", "10, tax 2"),
    "a product named Total": (f"{HEADER}{CALLS}Total Care support|1|3|3.00\nTotal|||13.00", "10, 3"),
    "a total of unrounded lines": (
        HEADER + "Calls|1|0.014|0.01\n" * 3 + "Total|||0.04",
        "0.01, 0.01, 0.01, surcharge 0.01",
    ),
    "a note after the total": (f"{HEADER}{CALLS}Total|||10.00\nCredit limit|500.00", "10"),
    "a row of units": (f"{HEADER}|(min)|(EUR/min)|(EUR)\n{CALLS}Total|||10.00", "10"),
    "the amounts first": ("Amount|Description\n10.00|Calls\n2.00|VAT\n12.00|Total", "10, tax 2"),
    "decimal commas": (f"{HEADER}Calls|1.000|1,25|1.250,00 €\nTotal|||1.250,00 €", "1250"),
    "French": (
        "Désignation|Qté|PU HT|Total HT\nAppels|2|5,00|10,00\nTotal HT|||10,00\nTVA 20 %|||2,00\nNet à payer|||12,00",
        "10, tax 2",
    ),
    "Spanish totals side by side": (
        "Concepto|Cantidad|Precio|Importe\nLlamadas|2|5,00|10,00\n"
        "Base imponible|% IVA|Cuota IVA|Total factura\n10,00|21|2,10|12,10",
        "10, tax 2.1",
    ),
}


@pytest.mark.parametrize("case", AMOUNTS)
def test_the_lines_are_those_that_make_the_current_charges(printed, case):
    body, lines = AMOUNTS[case]
    found = printed(body)
    rows = zip(found["line_type"], found["is_type_guessed"], found["amount"], strict=True)
    assert ", ".join(amount if is_guessed else f"{kind} {amount}" for kind, is_guessed, amount in rows) == lines
    assert all(is_harmless for *_, is_harmless in found.refused)


ASKED = {
    "a difference of 0.01": f"{HEADER}{CALLS}Total|||10.01",
    "a difference of 2.00": f"{HEADER}{CALLS}Subtotal|||12.00\nTax|||1.00\nTotal|||13.00",
    "a difference of 10.00": f"{HEADER}{CALLS}{CALLS}Total|||10.00",
    "add up to 'Subtotal'": f"{HEADER}Calls|5|1|#REF!\nSubtotal|||5.00\nTax|||1.00\nTotal|||6.00",
    "add up to 'Amount due'": f"Previous balance|90.00\n{HEADER}{CALLS}Amount due|||103.00",
    # The first and last happen to add up to the total.
    "a difference of 4.00": f"{HEADER}Alpha|||3.00\nBeta|||4.00\nGamma|||5.00\nTotal|||8.00",
    "'Alpha' .* looks like a charge": f"{HEADER}Alpha|||3.00\nOther\nBeta|||4.00\nTotal|||4.00",
    "no total": f"{HEADER}{CALLS}Subtotal|||10.00",
    "could be 'Total' .50.00": f"{HEADER}{CALLS}Total|||10.00\nMonth|Amount\nMay|30.00\nJune|20.00\nTotal|50.00",
    "could be 'Current charges'": f"{HEADER}{CALLS}Current charges|||10.00\nRecovery fee|||1.00\nTotal due|||11.00",
    "which lines include 'Includes VAT'": f"{HEADER}{CALLS}Rent|||90.00\nTotal|||100.00\nIncludes VAT|1.67",
    "which lines include 'VAT'": f"{HEADER}{CALLS}Total|||10.00\nBank|Sort code\nVAT|2.00\nAlpha|7.00\nOmega|12.00",
    "no amount of tax": f"{HEADER}{CALLS}Total incl. VAT|||10.00",
    "may be a tax": f"{HEADER}{CALLS}Subtotal|||10.00\nQQV 18%|||1.80\nTotal|||11.80",
    "too high to be a tax": f"{HEADER}{CALLS}Hosting VAT 20%|||50.00\nTotal|||60.00",
    "two invoice numbers": f"{HEADER}{CALLS}Total|||10.00\nInvoice No:|A-18",
    "decimal mark": f"{HEADER}Calls|||1,250\nTotal|||1,250",
}


@pytest.mark.parametrize("reason", ASKED)
def test_a_reading_that_the_invoice_does_not_confirm_is_not_loaded(printed, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        printed(ASKED[reason])


@pytest.mark.parametrize(
    ("reason", "answer", "amounts"),
    [
        ("could be 'Current charges'", {"total": "Total due"}, ["10", "1"]),
        ("no amount of tax", {"included_tax_percent": 25}, ["8", "2"]),
        ("may be a tax", {"line_types": {"tax": "QQV"}}, ["10", "1.8"]),
        ("too high to be a tax", {"line_types": {"rental": "Hosting"}}, ["10", "50"]),
        ("'Alpha' .* looks like a charge", {"skip_rows": "Alpha"}, ["4"]),
    ],
)
def test_the_feed_answers_each_question(printed, reason, answer, amounts):
    assert printed(ASKED[reason], **answer)["amount"] == amounts


@pytest.mark.parametrize("answer", [{"total": "Subtotal"}, {"total": "none"}])
def test_a_wrong_answer_does_not_load_the_net_amount_as_the_total(printed, answer):
    with pytest.raises(UnreadableFileError):
        printed(f"{HEADER}{CALLS}Subtotal|||10.00\nVAT 20%|||2.00\nTotal|||12.00", **answer)


@pytest.mark.parametrize(
    ("heading", "number"),
    [
        ("Invoice No: INV/25 - 26 / 031", "INV/25 - 26 / 031"),
        ("Invoice INV-0042", "INV-0042"),
        ("Bill No.|Page\n700 300 900|1 of 2", "700 300 900"),
        ("Invoice #|:|AB 12 CD", "AB 12 CD"),
        ("Facture n°880011 du 3 décembre 2026", "880011"),
        ("Account No: 55|Rechnungsnr. 2026-17 Kundennr. 9", "2026-17"),
    ],
)
def test_an_invoice_number_is_whole(printed, heading, number):
    assert printed(f"{HEADER}{CALLS}Total|||10.00", f"{heading}\nDate: 3 Dec 2026\n")["invoice_id"] == [number]


@pytest.mark.parametrize(
    "heading", ["Invoice No:||Date:|3 Dec 2026", "INV-17\nDate: 3 Dec 2026", "Invoice No: 17/\nDate: 3 Dec 2026"]
)
def test_a_missing_or_broken_number_is_asked_for(printed, heading):
    with pytest.raises(UnreadableFileError, match="number was not found"):
        printed(f"{HEADER}{CALLS}Total this invoice|||10", f"{heading}\n")


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("Calls|Minutes|Rate", "7|100|0.10", ("100", "minute", "0.1")),
        ("Calls|Minutes|Rate", "100|7|0.10", ("100", "calls", "0.1")),
        ("Calls|Duration|Rate", "7|100:00|$0.10/min", ("100", "minute", "0.1")),
        ("Minutes|Rate", "20000|5E-04", ("20000", "minute", "0.0005")),
        ("Seconds|Rate", "6000|0.10", ("100", "minute", "0.1")),
        ("Minutes|Rate", "80|0.10", ("80", "minute", None)),  # nothing confirms the columns
        ("Minutes|Rate", "100|10", (None, "minute", None)),  # in cents
        ("Qty|Rate", "125|8%", (None, None, None)),
        ("Qty|Months|Rate", "5|2|1", ("5", None, None)),
        ("Alpha|Beta", "5|2", (None, None, None)),
    ],
)
def test_a_quantity_and_price_are_kept_only_where_they_are_sure(printed, header, row, expected):
    found = printed(f"Item|{header}|Amount\nCuba|{row}|10.00\nTotal{'|' * row.count('|')}||10.00")
    assert found["quantity", "unit", "unit_price"] == [expected]


def test_a_wrong_product_is_kept_where_other_lines_confirm_the_columns(printed):
    part_month = "Rent 15 Oct - 30 Nov 2026|1|2|3.00"
    found = printed(f"{HEADER}{CALLS}{CALLS}Cuba|80|0.10|10.00\n{part_month}\nTotal|||33.00")
    assert found["quantity", "unit_price"][2:] == [("80", "0.1"), ("1", None)]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("Nov 1 - Nov 30, 2026", "2026-11-01", "2026-11-30"),
        ("1st to 30th November 2026", "2026-11-01", "2026-11-30"),
        ("November 1-30, 2026", "2026-11-01", "2026-11-30"),
        ("15 Dec - 14 Jan 2027", "2026-12-15", "2027-01-14"),
        ("Nov 1 through Nov 30", "2026-11-01", "2026-11-30"),
        ("2026-11-01 00:00:00 - 2026-12-01 00:00:00", "2026-11-01", "2026-11-30"),
        ("01.11. - 30.11.2026", "2026-11-01", "2026-11-30"),
        ("Feb-28", "2028-02-01", "2028-02-29"),
        ("11/2026", "2026-11-01", "2026-11-30"),
    ],
)
def test_periods(text, start, end):
    assert tuple(map(str, Dates("day_first").period(text, date(2027, 1, 3)))) == (start, end)


def test_the_order_of_day_and_month_is_shown_or_stated(printed):
    heading, body = "Invoice|Date|Period\n17|03/12/2026|November 2026\n", f"{HEADER}{CALLS}Total|||10.00\n"
    with pytest.raises(UnreadableFileError, match="date_order"):
        printed(body, heading)
    assert printed(body + "Pay by 17/12/2026", heading)["invoice_id", "issued_on"] == [("17", "2026-12-03")]
    assert printed(body, heading, date_order="month_first")["issued_on"] == ["2026-03-12"]


def test_rent_keeps_its_own_period_and_number(printed):
    found = printed(f"{HEADER}{CALLS}Rentals Dec 1 - Dec 31\nDID 212-555-0100|1|2|2.00\nTotal|||12.00")
    assert found["period_end", "number"] == [("2026-11-30", None), ("2026-12-31", "212-555-0100")]


def test_a_line_has_its_section_and_no_type_from_words_nearby(printed):
    found = printed(f"{HEADER}Alpha|||1.00\nRecurring charges\nBeta|||1.00\nTotal|||2.00")
    assert found["section", "line_type"] == [(None, None), ("Recurring charges", None)]


def test_a_summary_for_each_number_is_neither_usage_nor_rent(printed):
    found = printed("Number|Line type|Plans|Equipment|Total\n202-555-0100|Voice|30.00|20.00|50.00\nTotal||||50.00")
    assert found["line_type", "number", "amount"] == [(None, None, "50")]


def test_an_invoice_with_no_period_loads_and_the_feed_may_give_one(printed):
    heading, body = "Invoice No:|A-17\nDate:|3 Jan 2027\n", f"{HEADER}{CALLS}Total|||10.00"
    assert printed(body, heading)["period_start", "period_end"] == [(None, None)]
    found = printed(body, heading, default_period="previous_month")
    assert found["period_start", "period_end"] == [("2026-12-01", "2026-12-31")]


def test_a_credit_note_is_read_by_the_feed_of_the_invoices(printed):
    keys = {
        "total": "Invoice total",
        "columns": {"invoice_id": {"label": "Invoice No"}, "period_end": {"label": "Period"}},
    }
    heading = "Credit Note\nCredit Note No:|C-4\nInvoice No:|A-17\nDate:|9 Jan 2027\n"
    found = printed(f"{HEADER}{CALLS}Total credit|||10.00", heading, **keys)
    assert found["invoice_id", "reference", "amount", "quantity"] == [("C-4", "A-17", "-10", None)]


def test_a_feed_overrules_the_words(printed):
    body = "What|Ours|Theirs\nAlpha|1.00|3.00\nBeta|1.00|4.00\nDeposit held||50.00\nAll told||7.00"
    keys = {"columns": {"amount": "Theirs"}, "line_types": {"usage": "alpha"}, "skip_rows": "deposit"}
    assert printed(body, total="All told", **keys)["line_type", "amount"] == [("usage", "3"), (None, "4")]
    assert printed(f"{HEADER}{CALLS}", total="none")["amount"] == ["10"]


@pytest.mark.parametrize("keys", [{"kind": "rate_deck", "format": "pdf"}, {"line_types": {"usage": "calls"}}])
def test_the_keys_of_a_printed_invoice_are_for_no_other_feed(keys):
    with pytest.raises(ValueError, match="invoice"):
        Reading(**{"kind": "invoice"} | keys)


LONG = "Calls to the outer islands, sent by way of the premium route with the caller's number shown"


def as_pdf(number, pages, style=(), total=None, **options):
    """Each page has three lines of 10.00, and carries its sum forward."""
    text, data = getSampleStyleSheet()["Normal"], io.BytesIO()
    story = [Paragraph(line, text) for line in (f"Invoice #{number}", "Period: 11/01/2026 - 11/30/2026")]
    for page in range(pages):
        rows = [["Description", "Billed\nminutes", "Rate", "Amount"]]
        rows += [["Brought forward", "", "", f"{30 * page}.00"]] if page else []
        rows += [[Paragraph(name, text), "100", "0.10", "10.00"] for name in ("Cuba", LONG, "Peru")]
        label = "Carried forward" if page < pages - 1 else "Total due"
        rows += [[label, "", "", f"${total or 30 * page + 30}.00"]]
        story += [Table(rows, [170, 70, 70, 70], style=style), Paragraph(f"Page {page + 1}", text), PageBreak()]
    SimpleDocTemplate(data, **options).build(story)
    return data.getvalue()


@pytest.mark.parametrize("upright", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_pdf_s_wrapped_lines_are_whole_and_known_by_their_page(read, upright):
    found = read(as_pdf(7, 2, [("VALIGN", (0, 0), (-1, -1), upright)]), "invoice", format="pdf")
    assert found["line", "description", "unit", "quantity"] == [
        (page, name, "minute", "100") for page in (1, 2) for name in ("Cuba", LONG, "Peru")
    ]
    assert [row["line"] for row in found.rejected] == [1, 2, 2]


def test_a_page_that_is_printed_sideways(read):
    assert read(as_pdf(7, 1, rotation=90), "invoice", format="pdf")["amount"] == ["10"] * 3


def test_the_feed_that_inspect_prints_reads_the_next_invoices(dock, capsys):
    ruled = [("GRID", (0, 0), (-1, -1), 1, "black"), ("ALIGN", (1, 1), (-1, -1), "RIGHT")]
    assert main(["inspect", str(dock.put("acme/bill_7.pdf", as_pdf(7, 1, ruled)))]) == 0
    dock.configure(**yaml.safe_load(capsys.readouterr().out)["feeds"])
    dock.put("acme/bill_8.pdf", as_pdf(8, 3, ruled))
    dock.deliver("acme/bill_9.pdf", as_pdf(9, 1, ruled, total=31))
    assert dock.rows("invoice_id, amount", "invoice") == [("7", 10)] * 3 + [("8", 10)] * 9
    assert dock.batches() == ["loaded", "loaded", "failed"]
    assert "a difference of 1.00" in dock.batches("reason")[2]


def test_inspect_shows_the_reading_when_it_asks_and_after_the_answer(dock, capsys):
    path = str(dock.put("acme/bill.csv", HEADING + ASKED["no amount of tax"]))
    assert main(["inspect", path]) == 3
    output = capsys.readouterr().out
    assert re.search(
        r"Invoice number: A-17.*Outbound calls .* 10\.00.*NOT confirmed.*included_tax_percent", output, re.S
    )
    dock.configure(
        **{name: feed | {"included_tax_percent": 25} for name, feed in yaml.safe_load(output)["feeds"].items()}
    )
    assert main(["inspect", path]) == 0
    assert re.search(r"Outbound calls .* 8\.00\n.*Tax 25%", capsys.readouterr().out)


def test_a_scan_loads_from_a_table_that_a_person_fills_in(dock, capsys):
    dock.configure(bills={"kind": "invoice", "vendor": "acme", "files": "acme/*.pdf", "format": "pdf"})
    dock.deliver("acme/scan.pdf", drawn(1))
    assert main(["inspect", str(dock.workspace.inbox / "acme/scan.pdf"), "--table"]) == 3
    [table] = (dock.workspace.root / "corrections").rglob("*.csv")
    text = table.read_text().replace("number,\n", "number,'007\n").replace("date,,", "date,2026-12-03,")
    text = text.replace("Total,,", "Total,12.00,") + "Calls,usage,100,minute,0.10,10.00\n"

    def saved(text):
        table.write_text(text)
        dock.take_in()
        return dock.batches("reason")[0]

    assert "`Checked by` is empty" in saved(text)
    text = text.replace("Checked by,,", "Checked by,Billing,")
    assert "a difference of 2.00" in saved(text)
    # As a spreadsheet in Germany saves it.
    saved(f"{text}VAT,tax,,,,2.00\n".replace(",", ";").replace(".", ",").replace("2026-12-03", "03.12.2026"))
    assert dock.batches("file, status") == [("acme/scan.pdf", "loaded")]
    assert dock.rows("invoice_id, issued_on, line_type, amount", "invoice") == [
        ("007", date(2026, 12, 3), "usage", 10),
        ("007", date(2026, 12, 3), "tax", 2),
    ]


def test_a_photo_gets_a_feed_once_its_table_is_filled_in(dock, capsys):
    path = str(dock.put("acme/photo.jpg", b"\xff\xd8\xff\xe0" + bytes(range(256))))
    assert main(["inspect", path, "--table"]) == 3
    [table] = (dock.workspace.root / "corrections").rglob("*.csv")
    heading = "Checked by,Billing\nInvoice number,7\nInvoice date,3 Dec 2026\nTotal,5.00\n"
    table.write_text(f"{heading}description,amount\nCalls,5.00\n")
    capsys.readouterr()
    assert main(["inspect", path]) == 0
    dock.configure(**yaml.safe_load(capsys.readouterr().out)["feeds"])
    dock.take_in()
    assert dock.rows("invoice_id, amount", "invoice") == [("7", 5)]


def test_each_version_of_a_corrected_table_is_kept_and_verified(dock, capsys):
    dock.configure(bills={"kind": "invoice", "vendor": "acme", "files": "*.pdf", "format": "pdf"})
    main(["inspect", str(dock.put("scan.pdf", drawn(1))), "--table"])
    [table] = (dock.root / "corrections").rglob("*.csv")
    text = "Checked by,Billing\nInvoice number,7\nInvoice date,3 Dec 2026\nTotal,{0}\ndescription,amount\nCalls,{0}\n"
    cited = {}
    for amount in ("5.00", "6.00"):
        table.write_text(text.format(amount), "utf-8-sig")
        dock.take_in()
        cited[amount] = dock.root / dock.rows("reason", "rejected")[-1].rpartition(" ")[2]
    assert [kept.read_text() for kept in cited.values()] == list(map(text.format, cited))
    assert dock.command("verify") == 0
    cited["5.00"].chmod(0o600)
    cited["5.00"].write_text(text.format("4.00"))
    assert dock.command("verify") == 1
    assert f"{cited['5.00'].name} was changed" in capsys.readouterr().out


def test_the_table_holds_all_that_was_read(tmp_path):
    (path := tmp_path / "bill").write_text(
        f"{HEADING}{HEADER}Usage\n=Cuba|1250|0.125|156.25\nVAT|||1.00\nTotal|||157.25"
    )
    invoice = read_invoice(path, "bill", Reading(kind="invoice", format="pdf"))
    text = as_table(invoice).replace("Checked by,,", "Checked by,Billing,")
    again = read_correction(Correction("table", text))
    assert "'=Cuba" in text
    assert (again.questions, again.invoice_id, again.period, again.lines) == ([], "A-17", invoice.period, invoice.lines)


def drawn(pages):
    canvas = Canvas(data := io.BytesIO())
    for _ in range(pages):
        canvas.rect(10, 10, 500, 700)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def packed():
    stream = zlib.compress(b"BT /F 1 Tf " + b"(abcdefghij) Tj 0 1 Td " * (pdf.MAX_PAGE_LETTERS // 9))
    return (
        b"%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        b"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R>> endobj\n"
        b"4 0 obj <</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream endobj\ntrailer <</Root 1 0 R>>\n"
    ) % (len(stream), stream)


UNREADABLE = {
    "empty or a scan": lambda: drawn(1),
    "needs a password": lambda: as_pdf(7, 1, encrypt="secret"),
    "limit of 300 pages": lambda: drawn(301),
    "limit of 100,000 letters": packed,
    "limit of 50 MiB": lambda: b"%PDF" + bytes(50 << 20),
    "damaged": lambda: as_pdf(7, 1)[:300],
}


@pytest.mark.parametrize("reason", UNREADABLE)
def test_a_pdf_that_cannot_be_read_says_why(read, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        read(UNREADABLE[reason](), "invoice", format="pdf")

"""Made-up invoices in the two syntaxes of EN 16931."""

import io
from decimal import Decimal

import pypdfium2
import pytest
import yaml

from reconciler.cli import main
from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices import electronic
from reconciler.ingest.read.invoices.electronic import read_electronic

UBL = """<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2" xmlns:a="urn:a" xmlns:b="urn:b">
  <b:ID>A 17/26</b:ID><b:IssueDate>2026-04-02</b:IssueDate><b:InvoiceTypeCode>380</b:InvoiceTypeCode>
  <b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
  <a:InvoicePeriod><b:StartDate>2026-03-01</b:StartDate><b:EndDate>2026-03-31</b:EndDate></a:InvoicePeriod>
  <a:BillingReference><a:InvoiceDocumentReference><b:ID>A 9/26</b:ID></a:InvoiceDocumentReference></a:BillingReference>
  <a:AllowanceCharge><b:ChargeIndicator>false</b:ChargeIndicator>
    <b:AllowanceChargeReason>Loyalty</b:AllowanceChargeReason><b:Amount>10.00</b:Amount></a:AllowanceCharge>
  <a:AllowanceCharge><b:ChargeIndicator>true</b:ChargeIndicator>
    <b:AllowanceChargeReason>Paper</b:AllowanceChargeReason><b:Amount>2.00</b:Amount></a:AllowanceCharge>
  <a:TaxTotal><b:TaxAmount currencyID="SEK">220.00</b:TaxAmount></a:TaxTotal>
  <a:TaxTotal><b:TaxAmount currencyID="EUR">22.00</b:TaxAmount>
    <a:TaxSubtotal><b:TaxAmount currencyID="EUR">22.00</b:TaxAmount>
      <a:TaxCategory><b:Percent>20.0</b:Percent><a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme></a:TaxCategory>
    </a:TaxSubtotal></a:TaxTotal>
  <a:LegalMonetaryTotal><b:TaxInclusiveAmount>132.00</b:TaxInclusiveAmount>
    <b:PrepaidAmount>50.00</b:PrepaidAmount><b:PayableAmount>82.00</b:PayableAmount></a:LegalMonetaryTotal>
  <a:InvoiceLine><b:InvoicedQuantity unitCode="SEC">600000</b:InvoicedQuantity>
    <b:LineExtensionAmount>100.00</b:LineExtensionAmount><a:Item><b:Name>Calls</b:Name></a:Item>
    <a:Price><b:PriceAmount>0.01</b:PriceAmount><b:BaseQuantity>60</b:BaseQuantity></a:Price></a:InvoiceLine>
  <a:InvoiceLine><b:InvoicedQuantity unitCode="C62">2</b:InvoicedQuantity>
    <b:LineExtensionAmount>18.00</b:LineExtensionAmount>
    <a:InvoicePeriod><b:StartDate>2026-04-01</b:StartDate><b:EndDate>2026-04-30</b:EndDate></a:InvoicePeriod>
    <a:AllowanceCharge><b:ChargeIndicator>false</b:ChargeIndicator><b:Amount>2.00</b:Amount></a:AllowanceCharge>
    <a:Item><b:Name>Trunks</b:Name></a:Item><a:Price><b:PriceAmount>10</b:PriceAmount></a:Price></a:InvoiceLine>
</Invoice>
"""


def period(start, end):
    days = f"<StartDateTime><Day>{start}</Day></StartDateTime><EndDateTime><Day>{end}</Day></EndDateTime>"
    return f"<BillingSpecifiedPeriod>{days}</BillingSpecifiedPeriod>".replace("Day>", "DateTimeString>")


def adjustment(is_charge, amount, reason=""):
    return f"""<SpecifiedTradeAllowanceCharge><ChargeIndicator><Indicator>{is_charge}</Indicator></ChargeIndicator>
        <ActualAmount>{amount}</ActualAmount><Reason>{reason}</Reason></SpecifiedTradeAllowanceCharge>"""


def item(name, quantity, unit, price, per, amount, more=""):
    return f"""<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>{name}</Name></SpecifiedTradeProduct>
        <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>{price}</ChargeAmount>
            <BasisQuantity>{per}</BasisQuantity></NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
        <SpecifiedLineTradeDelivery><BilledQuantity unitCode="{unit}">{quantity}</BilledQuantity>
        </SpecifiedLineTradeDelivery><SpecifiedLineTradeSettlement>{more}
            <SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>{amount}</LineTotalAmount>
            </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
        </IncludedSupplyChainTradeLineItem>"""


ITEMS = item("Calls", 10000, "MIN", 1, 100, "100.00") + item(
    "Trunks", 2, "C62", 10, 1, "18.00", period(20260401, 20260430) + adjustment("false", 2)
)
CII = f"""<CrossIndustryInvoice xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
  <ExchangedDocument><ID>A 17/26</ID><TypeCode>380</TypeCode>
    <IssueDateTime><DateTimeString format="102">20260402</DateTimeString></IssueDateTime></ExchangedDocument>
  <SupplyChainTradeTransaction>{ITEMS}<ApplicableHeaderTradeSettlement>
    <InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>{period(20260301, 20260331)}
    <ApplicableTradeTax><CalculatedAmount>22.00</CalculatedAmount><TypeCode>VAT</TypeCode>
      <RateApplicablePercent>20</RateApplicablePercent></ApplicableTradeTax>
    {adjustment("false", 10, "Loyalty")}{adjustment("true", 2, "Paper")}
    <SpecifiedTradeSettlementHeaderMonetarySummation><LineTotalAmount>118.00</LineTotalAmount>
      <GrandTotalAmount>132.00</GrandTotalAmount><TotalPrepaidAmount>50.00</TotalPrepaidAmount>
    </SpecifiedTradeSettlementHeaderMonetarySummation>
    <InvoiceReferencedDocument><IssuerAssignedID>A 9/26</IssuerAssignedID></InvoiceReferencedDocument>
  </ApplicableHeaderTradeSettlement></SupplyChainTradeTransaction>
</CrossIndustryInvoice>
"""


def in_a_pdf(xml):
    document = pypdfium2.PdfDocument.new()
    document.new_page(600, 800)
    document.new_attachment("factur-x.xml").set_data(xml.encode())
    document.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(("form", "content"), [("xml", UBL), ("pdf", in_a_pdf(CII))], ids=["UBL", "Factur-X"])
def test_an_invoice_is_read_exactly(read, form, content):
    found = read(content, "invoice", format=form, line_types={"usage": "calls", "rental": "trunk"})
    assert set(found["invoice_id", "issued_on", "currency"]) == {("A 17/26", "2026-04-02", "EUR")}
    assert found["description", "line_type", "quantity", "unit", "unit_price", "amount", "period_end"] == [
        ("Calls", "usage", "10000", "minute", "0.01", "100", "2026-03-31"),
        ("Trunks", "rental", "2", None, None, "18", "2026-04-30"),  # its price is before its own allowance
        ("Loyalty", "credit", None, None, None, "-10", "2026-03-31"),
        ("Paper", "surcharge", None, None, None, "2", "2026-03-31"),
        ("VAT 20%", "tax", None, None, None, "22", "2026-03-31"),
    ]
    assert list(found.reasons.values()) == ["it is a payment, not a charge"]


def as_credit_note(xml):
    for word in ("<Invoice ", "</Invoice>", ":Invoice-2", "InvoiceLine", "InvoiceTypeCode"):
        xml = xml.replace(word, word.replace("Invoice", "CreditNote"))
    return xml.replace("InvoicedQuantity", "CreditedQuantity").replace(">380<", ">381<")


@pytest.mark.parametrize("xml", [UBL, CII], ids=["UBL", "CII"])
def test_a_credit_note_is_negative_and_names_its_invoice(xml):
    invoice = read_electronic(as_credit_note(xml).encode())
    assert (invoice.questions, invoice.total) == ([], -132)
    assert [(line.line_type, line.amount, line.reference) for line in invoice.lines] == [
        (kind, amount, "A 9/26")
        for kind, amount in [("credit", -100), ("credit", -18), ("credit", 10), ("credit", -2), ("tax", -22)]
    ]


def test_a_profile_with_no_lines_gives_one():
    assert [line.amount for line in read_electronic(CII.replace(ITEMS, "").encode()).lines] == [118, -10, 2, 22]


@pytest.mark.parametrize(("per", "price"), [(1, Decimal(9)), (7, None)])
def test_a_price_that_does_not_give_the_amount_is_kept_only_if_it_is_for_one_unit(per, price):
    xml = CII.replace(ITEMS, item("Trunks", 10, "C62", 9, per, "118.00"))
    assert read_electronic(xml.encode()).lines[0].unit_price == price


def test_lines_that_do_not_make_the_total_are_asked_about():
    assert "a difference of 1.00" in read_electronic(UBL.replace("132.00", "133.00").encode()).questions[0]


def test_an_envelope_and_utf_16_change_nothing():
    wrapped = f"<StandardBusinessDocument><Header/>{UBL.partition('?>')[2]}</StandardBusinessDocument>"
    assert read_electronic(wrapped.encode("utf-16")) == read_electronic(UBL.encode())


REFUSED = {
    "has a DOCTYPE": UBL.replace("?>", '?><!DOCTYPE Invoice [<!ENTITY a "aaaaaaaa">]>', 1),
    "damaged or cut short": UBL[:900],
    "limit of 100 levels": UBL.replace("<b:ID>", "<b:Note>" * 200, 1),
    "or 1,000 elements": UBL.replace("<b:ID>", "<b:Note/>" * 1000 + "<b:ID>", 1),
    "no number": UBL.replace("100.00", "1e999999"),
    "not a UBL or CII invoice": "<Invoice><Total>5</Total></Invoice>",
}


@pytest.mark.parametrize("reason", REFUSED)
def test_xml_that_cannot_be_read_says_why(reason, monkeypatch):
    monkeypatch.setattr(electronic, "MAX_ELEMENTS", 1000)
    with pytest.raises(UnreadableFileError, match=reason):
        read_electronic(REFUSED[reason].encode())


def test_inspect_shows_the_reading_and_proposes_the_feed(tmp_path, capsys):
    (tmp_path / "acme_17.xml").write_text(UBL)
    assert main(["inspect", str(tmp_path / "acme_17.xml")]) == 0
    output = capsys.readouterr().out
    assert "Invoice number: A 17/26" in output
    assert [feed["format"] for feed in yaml.safe_load(output)["feeds"].values()] == ["xml"]

"""Reads an EN 16931 invoice or credit note, in UBL or CII. The BT and BG numbers are the standard's names."""

import io
import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.dates import Period
from reconciler.ingest.read.invoices.figures import MINUTE, Priced, is_rounding
from reconciler.ingest.read.invoices.invoice import Invoice, Line

MAX_ELEMENTS = 2_000_000
MAX_DEPTH = 100

_ASK_AGAIN = "Ask the vendor for a correct file."
_ROOT = re.compile(
    rb"<([\w.-]+:)?((Invoice|CreditNote)\s[^>]*(ubl:schema:xsd:(Invoice|CreditNote)-2)|CrossIndustry(Invoice|Document)\s)"
)
_CREDIT_NOTES = {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"}  # UNTDID 1001
_IN_A_MINUTE = {"MIN": Decimal(1), "SEC": Decimal(60)}
_UNITS = {"C62": None, "H87": None, "EA": None, "HUR": "hour", "DAY": "day", "MON": "month", "4L": "MB", "E34": "GB"}


class _Paths(NamedTuple):
    """Where each fact is. A bar separates the choices, of which the later ones in CII are those of ZUGFeRD 1."""

    ubl: str
    cii: str


_DOCUMENT = "ExchangedDocument/{0}|HeaderExchangedDocument/{0}".format
_TRADE = "*/ApplicableHeaderTradeSettlement/{0}|*/ApplicableSupplyChainTradeSettlement/{0}".format
_SUMS = (
    "*/*/SpecifiedTradeSettlementHeaderMonetarySummation/{0}|*/*/SpecifiedTradeSettlementMonetarySummation/{0}".format
)
_PATHS = {
    "number": _Paths("ID", _DOCUMENT("ID")),  # BT-1
    "issued_on": _Paths("IssueDate", _DOCUMENT("IssueDateTime/*")),  # BT-2
    "type": _Paths("InvoiceTypeCode|CreditNoteTypeCode", _DOCUMENT("TypeCode")),  # BT-3
    "currency": _Paths("DocumentCurrencyCode", _TRADE("InvoiceCurrencyCode")),  # BT-5
    "reference": _Paths(
        "BillingReference/InvoiceDocumentReference/ID", _TRADE("InvoiceReferencedDocument/IssuerAssignedID")
    ),
    "period": _Paths("InvoicePeriod", _TRADE("BillingSpecifiedPeriod")),  # BG-14
    "adjustments": _Paths("AllowanceCharge", _TRADE("SpecifiedTradeAllowanceCharge")),  # BG-20, BG-21
    "freight": _Paths("", _TRADE("SpecifiedLogisticsServiceCharge")),
    "taxes": _Paths("TaxTotal/TaxSubtotal", _TRADE("ApplicableTradeTax")),  # BG-23
    "line_total": _Paths("LegalMonetaryTotal/LineExtensionAmount", _SUMS("LineTotalAmount")),  # BT-106
    "allowances": _Paths("LegalMonetaryTotal/AllowanceTotalAmount", _SUMS("AllowanceTotalAmount")),  # BT-107
    "charges": _Paths("LegalMonetaryTotal/ChargeTotalAmount", _SUMS("ChargeTotalAmount")),  # BT-108
    "net": _Paths("LegalMonetaryTotal/TaxExclusiveAmount", _SUMS("TaxBasisTotalAmount")),  # BT-109
    "tax": _Paths("TaxTotal/TaxAmount", _SUMS("TaxTotalAmount")),  # BT-110
    "total": _Paths("LegalMonetaryTotal/TaxInclusiveAmount", _SUMS("GrandTotalAmount")),  # BT-112
    "paid": _Paths("LegalMonetaryTotal/PrepaidAmount", _SUMS("TotalPrepaidAmount")),  # BT-113
    "rounding": _Paths("LegalMonetaryTotal/PayableRoundingAmount", _SUMS("RoundingAmount")),  # BT-114
    "due": _Paths("LegalMonetaryTotal/PayableAmount", _SUMS("DuePayableAmount")),  # BT-115
    "lines": _Paths("InvoiceLine|CreditNoteLine", "*/IncludedSupplyChainTradeLineItem"),  # BG-25
    # Within a period, a tax, or an allowance or charge:
    "start": _Paths("StartDate", "StartDateTime/*"),
    "end": _Paths("EndDate", "EndDateTime/*"),
    "tax_amount": _Paths("TaxAmount", "CalculatedAmount"),
    "tax_name": _Paths("TaxCategory/TaxScheme/ID", "TypeCode"),
    "tax_rate": _Paths("TaxCategory/Percent|Percent", "RateApplicablePercent|ApplicablePercent"),
    "is_charge": _Paths("ChargeIndicator", "ChargeIndicator/*"),
    "adjustment": _Paths("Amount", "ActualAmount|AppliedAmount"),
    "reason": _Paths("AllowanceChargeReason", "Reason|Description"),
    # Within a line:
    "name": _Paths("Item/Name|Item/Description|Note", "SpecifiedTradeProduct/Name|*/IncludedNote/Content"),
    "amount": _Paths("LineExtensionAmount", "*/*/LineTotalAmount"),
    "quantity": _Paths("InvoicedQuantity|CreditedQuantity", "*/BilledQuantity"),
    "price": _Paths("Price/PriceAmount", "*/NetPriceProductTradePrice/ChargeAmount"),
    "price_per": _Paths("Price/BaseQuantity", "*/NetPriceProductTradePrice/BasisQuantity"),
    "line_period": _Paths("InvoicePeriod", "*/BillingSpecifiedPeriod"),
    "line_adjustments": _Paths("AllowanceCharge", "*/SpecifiedTradeAllowanceCharge"),
    "line_status": _Paths("", "AssociatedDocumentLineDocument/LineStatusReasonCode"),
}


def is_electronic(start: bytes) -> bool:
    """By the first bytes of a file, which may be in UTF-16."""
    text = start[:65536].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return text.startswith(b"<") and bool(_ROOT.search(text))


def read_electronic(content: bytes) -> Invoice:
    root = _document(content)
    invoice = Invoice(root.text("number"), root.day("issued_on"), root.period("period"), root.text("currency"))
    if root.text("issued_on") and not invoice.issued_on:
        invoice.questions.append(f"the XML has {root.text('issued_on')!r} as its date (BT-2). {_ASK_AGAIN}")
    if not invoice.invoice_id:
        invoice.questions.append(f"the XML has no invoice number (BT-1). {_ASK_AGAIN}")
    lines = [line for line in root.all("lines") if line.text("line_status") not in ("GROUP", "INFORMATION")]
    invoice.lines = [_line(at, line) for at, line in enumerate(lines, 1) if line.all("amount") or line.all("quantity")]
    others = [*_adjustments(root), *_taxes(root, invoice.currency)]
    if not invoice.lines:  # the two smallest profiles of Factur-X have none
        net = root.number("line_total" if root.all("line_total") else "net") or Decimal(0)
        others.insert(0, ("Charges, which the invoice does not list", net, None))
    invoice.lines += [Line(at, *each) for at, each in enumerate(others, len(lines) + 1) if each[1]]

    paid, rounding, due = (root.number(name) for name in ("paid", "rounding", "due"))
    invoice.total = root.number("total")
    if invoice.total is None and due is not None:
        invoice.total = due + (paid or 0) - (rounding or 0)
    if invoice.total is None:
        invoice.questions.append(f"the XML has no total (BT-112). {_ASK_AGAIN}")
    elif (left := invoice.total - invoice.sum_of_lines) and is_rounding(left, len(invoice.lines)):
        invoice.lines.append(Line(len(lines) + len(others) + 1, "Rounding", left, "surcharge"))
    invoice.notes.append("It is read from its XML.")
    invoice.check(_ASK_AGAIN)
    for amount, why in ((paid, "it is a payment, not a charge"), (rounding, "it rounds the amount due, not the total")):
        invoice.left_out += [(len(lines) + len(others) + 1, str(amount), why)] * bool(amount)
    if root.element.tag == "CreditNote" or root.text("type") in _CREDIT_NOTES:
        invoice.turn_into_credit(root.text("reference"))
    return invoice


class _Node(NamedTuple):
    element: Element
    is_ubl: bool

    def all(self, fact: str) -> list["_Node"]:
        paths = _PATHS[fact].ubl if self.is_ubl else _PATHS[fact].cii
        found = next(filter(None, (self.element.findall(path) for path in paths.split("|") if path)), [])
        return [_Node(each, self.is_ubl) for each in found]

    def text(self, fact: str) -> str | None:
        return next((" ".join(node.element.text.split())[:500] for node in self.all(fact) if node.element.text), None)

    def attribute(self, fact: str, name: str) -> str | None:
        return next((node.element.get(name) for node in self.all(fact)), None)

    def number(self, fact: str) -> Decimal | None:
        return _number(self.text(fact), fact)

    def day(self, fact: str) -> date | None:
        text = self.text(fact) or ""
        with suppress(ValueError):
            return date.fromisoformat(text[:10] if text[4:5] == "-" else text[:8])
        return None

    def period(self, fact: str) -> Period | None:
        days = ((node.day("start"), node.day("end")) for node in self.all(fact))
        return next(((start, end) for start, end in days if start and end and start <= end), None)


def _number(text: str | None, fact: str) -> Decimal | None:
    if text and not re.fullmatch(r"[-+]?(\d{1,12}(\.\d{0,30})?|\.\d{1,30})", text):
        raise UnreadableFileError(f"the XML has {text[:40]!r} as its {fact}, which is no number. {_ASK_AGAIN}")
    return Decimal(text) if text else None


def _document(content: bytes) -> _Node:
    root, depth, count = None, 0, 0
    try:
        for event, element in iterparse(io.BytesIO(content), ("start", "end"), forbid_dtd=True):
            if event == "end":
                depth -= 1
                continue
            depth, count, element.tag = depth + 1, count + 1, element.tag.rpartition("}")[2]
            if depth > MAX_DEPTH or count > MAX_ELEMENTS:
                raise UnreadableFileError(
                    f"the XML is past the limit of {MAX_DEPTH} levels or {MAX_ELEMENTS:,} elements."
                )
            # Peppol may deliver the invoice inside an envelope.
            if root is None and element.tag in (
                "Invoice",
                "CreditNote",
                "CrossIndustryInvoice",
                "CrossIndustryDocument",
            ):
                root = element
    except DefusedXmlException:
        raise UnreadableFileError(
            f"the XML has a DOCTYPE, which is unsafe and which no invoice needs. {_ASK_AGAIN}"
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise UnreadableFileError(f"the XML is damaged or cut short ({error}). Ask the vendor for it again.") from None
    if root is None or not is_electronic(content):
        raise UnreadableFileError("it is not a UBL or CII invoice, and no other XML invoices are read.")
    return _Node(root, root.tag in ("Invoice", "CreditNote"))


def _line(at: int, node: _Node) -> Line:
    amount, quantity, price = (node.number(fact) for fact in ("amount", "quantity", "price"))
    code = node.attribute("quantity", "unitCode") or "C62"
    # The amount is after the line's own allowances and charges, so the price alone no longer gives it.
    is_plain = not node.all("line_adjustments") and node.attribute("price_per", "unitCode") in (None, code)
    price = price / (node.number("price_per") or 1) if price is not None and is_plain else None
    scale = _IN_A_MINUTE.get(code, Decimal(1))
    unit = MINUTE if code in _IN_A_MINUTE else _UNITS.get(code, code)
    priced = Priced(quantity and quantity / scale, unit, price and price * scale)
    # The standard does not require that the product is the amount, and senders differ on what a price is for.
    priced = priced.checked(amount := amount or Decimal(0), is_sure=node.number("price_per") in (None, 1))
    return Line(at, node.text("name") or "", amount, period=node.period("line_period"), **priced._asdict())


def _adjustments(root: _Node) -> list[tuple[str, Decimal, str | None]]:
    """Where the single ones are missing or disagree with their totals, the totals count."""
    listed = list(map(_adjustment, root.all("adjustments") + root.all("freight")))
    allowances, charges = root.number("allowances"), root.number("charges")
    stated = (charges or Decimal(0)) - (allowances or Decimal(0))
    if not (allowances or charges) or sum(amount for _, amount, _ in listed) == stated:
        return listed
    off = -(allowances or Decimal(0))
    return [("Allowances", off, "credit" if off < 0 else "surcharge"), ("Charges", charges or Decimal(0), "surcharge")]


def _adjustment(node: _Node) -> tuple[str, Decimal, str | None]:
    amount = node.number("adjustment") or Decimal(0)
    if (node.text("is_charge") or "").lower() in ("false", "0"):
        return node.text("reason") or "Allowance", -amount, "credit" if amount > 0 else "surcharge"
    return node.text("reason") or "Charge", amount, "surcharge"


def _taxes(root: _Node, currency: str | None) -> list[tuple[str, Decimal, str | None]]:
    """The tax may be stated again in the currency of the tax office."""
    taxes = [node for node in root.all("taxes") if node.attribute("tax_amount", "currencyID") in (None, currency)]
    totals = [node.element for node in root.all("tax") if node.element.get("currencyID") in (None, currency)]
    found = [(_tax_name(node), node.number("tax_amount") or Decimal(0)) for node in taxes]
    found = found or [("Tax", _number((each.text or "").strip(), "tax") or Decimal(0)) for each in totals[:1]]
    return [(name, amount, "tax") for name, amount in found]


def _tax_name(node: _Node) -> str:
    name, rate = node.text("tax_name") or "Tax", node.number("tax_rate")
    return name if rate is None else f"{name} {rate.normalize():f}%"

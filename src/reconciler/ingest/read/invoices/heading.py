"""Finds an invoice's number, dates and currency: after a label, beside it or under it."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fills import stated_value
from reconciler.ingest.read.invoice_words import folded, pattern, patterns
from reconciler.ingest.read.invoices.dates import DATE, MONTH, PERIOD, RANGE, Dates, Period, inclusive
from reconciler.ingest.read.invoices.entries import role_of
from reconciler.ingest.read.invoices.figures import CURRENCY, currency_in, is_money
from reconciler.ingest.read.invoices.invoice import Invoice
from reconciler.ingest.read.invoices.rows import Row
from reconciler.settings.reading import Fill

_DAY = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |le )?{DATE}"
_CAPITALS = rf"(?!(?:date|due|{MONTH})\b)(?-i:[A-Z]{{1,4}})"
_PIECE = rf"(?!{DATE}(?!\S)(?<!\d{{8}})|\d+[.,]\d\d(?!\S))[\w/.-]*\d[\w/.-]*"
# A number goes on while its pieces have digits, so that it is never cut short.
_GOES_ON = rf"(?: [-/] | [-/]| ){_PIECE}|(?: [-/])? {_CAPITALS}(?= \d|$)"
_NUMBER = rf"(?:{_CAPITALS}(?: ?[-/] ?| )){{0,2}}{_PIECE}(?:{_GOES_ON})*(?<![./-])"
_VALUES = {
    **dict.fromkeys(
        ("invoice_id", "credit_note_id", "reference"), rf"{_NUMBER}(?=[.,;)]?$|[.,;]? (?:[-|] )?(?:[^\W\d]|\(|{DATE}))"
    ),
    **dict.fromkeys(("issued_on", "period_start", "period_end"), _DAY),
    "period": rf"(?:from |vom |du |del |van )?{PERIOD}",
    "currency": rf"(?:[a-z ]{{0,20}}\()?{CURRENCY}",
}


class Found(NamedTuple):
    label: str  # as written
    value: str
    row: Row


def labelled(rows: list[Row], fact: str, label: str | None = None) -> list[Found]:
    """The values under this label, or else under the likeliest of the usual ones that the invoice has."""
    own = label and re.escape(folded(" ".join(label.rstrip(": ").split())))
    searches = (list(_values(rows, words, fact)) for words in ([own] if own else patterns("labels", fact)))
    return next(filter(None, searches), [])


def _values(rows: list[Row], words: str, fact: str) -> Iterator[Found]:
    label = re.compile(rf"(?<!\w)({words})(?:(?<![^\W\d])|(?![^\W\d]))(?: ?\([^)]*\))?[\s:#=.]*(?:[-\u2013] |is )?")
    value = re.compile(_VALUES.get(fact, ".+"), re.IGNORECASE)
    is_a_number = fact in ("invoice_id", "credit_note_id", "reference")
    for number, row in enumerate(rows):
        for at, cell in enumerate(row.cells):
            for found in label.finditer(folded(cell.text)):
                before, name, rest = (
                    cell.text[: found.start()],
                    cell.text[found.start() : found.end(1)],
                    cell.text[found.end() :],
                )
                is_vague = re.fullmatch(r"(?i)date|datum|from|to|month|number|no\.?", name)
                other = r"[^\W\d]+" if is_vague else pattern("not_before_a_label")
                is_glued = name.isalpha() and cell.text[found.end(1) : found.end(1) + 1] not in " :#"
                if is_a_number and (is_glued or role_of(cell.text)):
                    continue  # such as INV-17, or "Total this invoice"
                if fact != "reference" and re.search(rf"(?<!\w)(?:{other})\.? $", folded(before)):
                    continue
                beside = [each for each in row.cells[at + 1 :] if each.text.strip(":#. ")]
                texts = [rest or (beside[0].text.lstrip(":# ") if beside else "")]
                lower = [each for each in rows[number + 1 : number + 3] if each.page == row.page]
                lower = lower[:1] if not row.height else [e for e in lower if row.gap_to(e) < 2.2 * row.height]
                if not is_a_number:  # a period may take several cells, or go on in the next row
                    whole = " ".join([rest, *(each.text for each in beside)]).lstrip(": ")
                    wrapped = lower[0].under(cell if rest or not beside else beside[0]) if lower else None
                    texts = [whole, *([f"{texts[0]} {wrapped.text}"] if wrapped and texts[0] else [])]
                under = next(filter(None, (each.under(cell) for each in lower)), None)
                # What stands under a bare title may be an address.
                is_title = is_a_number and name.isalpha() and len(row.cells) < 3
                if under and not before and not rest and (not is_title or under.text.startswith("#")):
                    texts.append(under.text.lstrip("# "))
                for text in texts:
                    stated = value.match(text)
                    is_cut = (
                        stated
                        and is_a_number
                        and not rest
                        and stated.end() < len(text)
                        and not re.search(DATE, text, re.I)
                    )
                    if stated and not is_cut:
                        yield Found(name, stated[0], row)
                        break


class Heading:
    """`rows` are those that are no lines, since a line may name another invoice or date."""

    def __init__(self, rows: list[Row], name: str, fills: dict[str, Fill], dates: Dates, invoice: Invoice) -> None:
        self._rows, self._name, self._fills, self._dates, self._invoice = rows, name, fills, dates, invoice
        title = rf"{pattern('parts', 'credit_note')}({pattern('parts', 'number')}.*|[ :#]*\S*\d.*)?"
        self.is_credit_note = any(re.fullmatch(title, folded(cell.text)) for row in rows[:25] for cell in row.cells)
        self.reference: str | None = None
        self.labels: dict[str, str] = {}

    def read(self) -> None:
        invoice = self._invoice
        with invoice.asking():
            invoice.invoice_id = self._number()
        with invoice.asking():
            invoice.issued_on = self._issued_on()
        with invoice.asking():
            invoice.period = self._period()
        with invoice.asking():
            currency = self._text("currency", "currency")
            invoice.currency = currency and (currency_in(currency) or currency.upper())
            invoice.vendor = self._text("vendor", "vendor") if "vendor" in self._fills else None

    def _text(self, field: str, *facts: str) -> str | None:
        fill = self._fills.get(field)
        label = fill.label if fill else None
        is_pattern = bool(label and re.search(r"\{value\}|\*", label))
        if fill and fill.column is None and (not label or is_pattern):
            return stated_value(field, fill, self._name, [(row.line, _spread(row)) for row in self._rows])
        # A credit note comes through the feed of the invoices, with labels of its own.
        labels = [None, label] if self.is_credit_note and field == "invoice_id" else [label]
        labels += [None] * self.is_credit_note
        found = next(filter(None, (labelled(self._rows, fact, each) for each in labels for fact in facts)), [])
        if label and not found and not self.is_credit_note:
            raise UnreadableFileError(f"nothing follows the label {label!r}. Correct the feed's `columns.{field}`.")
        if not found:
            return None
        others = [each for each in found if each.value.replace(" ", "") != found[0].value.replace(" ", "")]
        if field == "invoice_id" and others and (others[0].label == found[0].label or not label):
            raise UnreadableFileError(
                f"it has two invoice numbers: {found[0].value}, and {others[0].value} at {others[0].row.place}. "
                "If it holds two invoices, deliver each as a file of its own."
            )
        if not re.search(r"\d", found[0].label) and not self.is_credit_note:
            self.labels[field] = found[0].label
        return found[0].value

    def _number(self) -> str:
        if not (number := self._text("invoice_id", *["credit_note_id"] * self.is_credit_note, "invoice_id")):
            raise UnreadableFileError(f"the invoice number was not found. {_give('invoice_id')}")
        if self.is_credit_note:
            named = (each.value for each in labelled(self._rows, "reference"))
            self.reference = next((each for each in named if each != number), None)
        return number

    def _issued_on(self) -> date | None:
        text = self._text("issued_on", "issued_on")
        if not text:
            # A letter has its date alone, or after the name of a town.
            cells = [cell.text for row in self._rows if row.page == self._rows[0].page for cell in row.cells[:]]
            dated = [each for each in cells if re.search(DATE, re.sub(RANGE, "", each, flags=re.I), re.I)]
            alone = {
                found[1]
                for row in self._rows
                for before, cell in pairwise([None, *row.cells])
                if row.page == self._rows[0].page
                and cell
                and not (before and before.right > cell.left - 15 * row.height - 1)
                if (found := re.fullmatch(rf"(?:[^\W\d][\w .-]{{1,30}}, (?:den |le )?)?({DATE})", cell.text, re.I))
            }
            if dated and (len(alone) != 1 or len(set(dated)) > 1):
                raise UnreadableFileError(f"the invoice date was not found. {_give('issued_on')}")
            text = alone.pop() if alone else None
        if text and not self._dates.day(text):
            raise UnreadableFileError(_misfit("the invoice date", text))
        return self._dates.day(text) if text else None

    def _period(self) -> Period | None:
        start, end = (self._text(field, "period", field) for field in ("period_start", "period_end"))
        if start and end:
            return period_of(start, end, self._dates, self._invoice.issued_on)
        self.labels = {field: label for field, label in self.labels.items() if "period" not in field}
        # A range beside an amount is the period of that charge only.
        rows = (row for row in self._rows if row.page == self._rows[0].page and not is_money(row.cells[-1].text))
        ranges = {
            found[0] for row in rows for found in re.finditer(RANGE, row.text, re.I) if re.search(DATE, found[0], re.I)
        }
        period = self._dates.period(ranges.pop(), self._invoice.issued_on) if len(ranges) == 1 else None
        return period if period and 6 <= (period[1] - period[0]).days <= 93 else None


def period_of(start: str, end: str, dates: Dates, near: date | None) -> Period:
    """Each text is a day, or a whole period."""
    whole = dates.period(start, near), dates.period(end, near)
    first, last = whole[0][0] if whole[0] else dates.day(start), whole[1][1] if whole[1] else dates.day(end)
    if not first or not last or not 0 <= (last - first).days <= 366:
        raise UnreadableFileError(_misfit("the period", start if start == end else f"{start} to {end}"))
    return (first, last) if whole[1] else inclusive(first, last)


def _give(field: str) -> str:
    return f"Under the feed's `columns`, give `{field}` the `label` that is printed before it, or a `file_name`."


def _misfit(what: str, text: str) -> str:
    return f"{what} cannot be {text!r}. Check the feed's `date_order` and `columns`."


def _spread(row: Row) -> list[str]:
    """A sheet's cells in their columns."""
    if row.height:
        return [cell.text for cell in row.cells]
    texts = {int(cell.left): cell.text for cell in row.cells}
    return [texts.get(at, "") for at in range(max(texts) + 1)]

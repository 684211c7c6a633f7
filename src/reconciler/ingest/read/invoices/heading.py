"""Finds an invoice's number, dates and currency: after a label, beside it or under it."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fills import stated_value
from reconciler.ingest.read.invoices.dates import DATE, MONTH, PERIOD, RANGE, Dates, Period
from reconciler.ingest.read.invoices.figures import CURRENCY, is_money
from reconciler.ingest.read.invoices.roles import role_of
from reconciler.ingest.read.invoices.rows import Row
from reconciler.ingest.read.words import folded, pattern, patterns, says
from reconciler.settings.reading import Fill

_CAPITALS = rf"(?!(?:date|due|po|of|du|vom|del|page|{MONTH})\b)(?-i:[A-Z]{{1,4}})"
_PIECE = rf"(?!{DATE}(?!\S)(?<!\d{{8}})|\d+[.,]\d\d(?!\S))(?=[\w/.-]*\d)\w++(?:[/.-]++\w++)*+"
# A number goes on while its pieces have digits, so that it is never cut short.
_GOES_ON = rf"(?: [-/] | [-/]| ){_PIECE}|(?: [-/])? {_CAPITALS}(?= \d|$)"
_NUMBER = rf"(?:{_CAPITALS}(?: ?[-/] ?| )){{0,2}}{_PIECE}(?:{_GOES_ON})*+"
_NUMBERS = ("invoice_id", "credit_note_id", "bare_number", "reference")
_DAY = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |le )?{DATE}"
_VALUES = {
    **dict.fromkeys(_NUMBERS, rf"{_NUMBER}(?=[.,;)]?$|[.,;]? (?:[-|] )?(?:[^\W\d]|\(|{DATE}))"),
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
    # A label that ends in a letter ends a word. Otherwise INV-17 would lose its start.
    label = re.compile(rf"(?<!\w)({words})(?:(?<![a-z])|(?![\w/-]))(?: ?\([^)]*\))?[\s:#=.]*(?:[-\u2013] |is )?")
    cells = ((number, at, cell) for number, row in enumerate(rows) for at, cell in enumerate(row.cells))
    for number, at, cell, found in ((*each, found) for each in cells for found in label.finditer(folded(each[2].text))):
        is_vague = re.fullmatch(r"date|datum|from|to|month|number|no\.?", found[1])
        other = r"[^\W\d]+" if is_vague else pattern("not_before_a_label")
        is_of_another = fact != "reference" and re.search(rf"(?<!\w)(?:{other})\.? $", found.string[: found.start()])
        is_far = is_vague and rows[number].page != rows[0].page
        if not is_of_another and not is_far and not (fact in _NUMBERS and role_of(cell.text)):
            texts = _texts_after(found, rows[number], at, rows[number + 1 : number + 3], fact in _NUMBERS)
            if value := next(filter(None, (re.match(_VALUES.get(fact, ".+"), each, re.I) for each in texts)), None):
                yield Found(cell.text[found.start() : found.end(1)], value[0], rows[number])


def _texts_after(label: re.Match[str], row: Row, at: int, later: list[Row], is_a_number: bool) -> list[str]:
    """Where a label's value may be, from the likeliest: in its cell, in the next one, or under it."""
    cell, beside = row.cells[at], [each for each in row.cells[at + 1 :] if each.text.strip(":#. ")]
    rest = cell.text[label.end() :]
    lower = [each for each in later[: 2 if row.height else 1] if row.gap_to(each) <= 2.2 * row.height]
    under = (
        []
        if rest or " " in cell.text[: label.start()].strip()
        else [each.text for each in filter(None, (r.under(cell) for r in lower))][:1]
    )
    if is_a_number:
        # What stands under a bare title may be an address. So may a cell that starts with digits and goes on.
        is_title, is_in_boxes = says(label[1], "title"), len(row.cells) > 2 and not re.search(r"\d", row.text)
        under = [text for text in under if text[0] == "#" or not is_title or is_in_boxes]
        others = (text.lstrip(":# ") for text in [each.text for each in beside[:1]] + under)
        return [rest] if rest else [text for text in others if re.fullmatch(rf"{_NUMBER}(\W.*{DATE})?", text, re.I)]
    own = cell if rest or not beside else beside[0]
    wrapped = [f"{rest or own.text} {each.text}" for each in filter(None, (r.under(own) for r in lower[:1]))]
    return [text.lstrip(": ") for text in (" ".join([rest, *(each.text for each in beside)]), *wrapped, *under)]


class Heading:
    """`rows` are those that are no lines, since a line may name another invoice or date."""

    def __init__(self, rows: list[Row], name: str, fills: dict[str, Fill], dates: Dates) -> None:
        self._rows, self._name, self._fills, self._dates = rows, name, fills, dates
        self._first_page = [row for row in rows if row.page == rows[0].page]
        title = rf"{pattern('parts', 'credit_note')}({pattern('parts', 'number')}.*|[ :#]*\S*\d.*)?"
        self.is_credit_note = any(re.fullmatch(title, folded(cell.text)) for row in rows[:25] for cell in row.cells)
        self.labels: dict[str, str] = {}  # by which the facts were found

    def text(self, field: str, *facts: str) -> str | None:
        fill = self._fills.get(field)
        if fill and fill.column is None and (not fill.label or re.search(r"\{value\}|\*", fill.label)):
            return stated_value(field, fill, self._name, [(row.line, row.spread) for row in self._rows])
        label = fill.label if fill else None
        # A credit note comes through the feed of the invoices, with labels of its own.
        labels = [None, label] if self.is_credit_note else [label]
        found = next(filter(None, (labelled(self._rows, fact, each) for each in labels for fact in facts)), [])
        if label and not found and not self.is_credit_note:
            raise UnreadableFileError(f"nothing follows the label {label!r}. Correct the feed's `columns.{field}`.")
        others = [each for each in found if each.value.replace(" ", "") != found[0].value.replace(" ", "")]
        if field == "invoice_id" and others:
            raise UnreadableFileError(
                f"it has two invoice numbers: {found[0].value}, and {others[0].value} at {others[0].row.place}. "
                "If it holds two invoices, deliver each as a file of its own."
            )
        if found and not re.search(r"\d", found[0].label) and not self.is_credit_note:
            self.labels[field] = found[0].label
        return found[0].value if found else None

    def number(self) -> str:
        number = self.text("invoice_id", *["credit_note_id"] * self.is_credit_note, "invoice_id")
        # A bare "No." or "#" counts only close to the title.
        titles = (at for at, row in enumerate(self._first_page) if any(says(c.text, "title") for c in row.cells))
        near = [row for at in islice(titles, 1) for row in self._first_page[at : at + 4]]
        whole = (
            each.value
            for each in labelled(near, "bare_number")
            if re.search(rf"{re.escape(each.value)}($|  )", each.row.text)
        )
        if not (number := number or next(whole, None)):
            raise UnreadableFileError(_lack("number", "invoice_id"))
        return number

    def reference(self, number: str | None) -> str | None:
        return next((each.value for each in labelled(self._rows, "reference") if each.value != number), None)

    def issued_on(self) -> date | None:
        if text := self.text("issued_on", "issued_on"):
            return self._dates.required(text)
        # A letter has its date after the name of a town, or is the only date.
        texts = [re.sub(RANGE, "", cell.text, flags=re.I) for row in self._first_page for cell in row.cells]
        dated = [text for text in texts if re.search(DATE, text, re.IGNORECASE)]
        in_town = [text for text in dated if re.fullmatch(rf"(?i)[^\W\d][\w .-]{{1,30}}, (den |le )?{DATE}", text)]
        alone = [row.text for row in self._first_page if re.fullmatch(DATE, row.text, re.I) and [row.text] == dated]
        if dated and len(set(in_town + alone)) != 1:
            raise UnreadableFileError(_lack("date", "issued_on"))
        return self._dates.required((in_town + alone)[0]) if dated else None

    def period(self, near: date | None) -> Period | None:
        start, end = (self.text(field, "period", field) for field in ("period_start", "period_end"))
        if start and end:
            return self._dates.between(start, end, near)
        self.labels = {field: label for field, label in self.labels.items() if "period" not in field}
        # A range beside an amount is the period of that charge only.
        texts = (row.text for row in self._first_page if not is_money(row.cells[-1].text))
        ranges = {
            each[0] for text in texts for each in re.finditer(RANGE, text, re.I) if re.search(DATE, each[0], re.I)
        }
        period = self._dates.period(ranges.pop(), near) if len(ranges) == 1 else None
        return period if period and 6 <= (period[1] - period[0]).days <= 93 else None


def _lack(what: str, field: str) -> str:
    advice = f"Under the feed's `columns`, give `{field}` the `label` that is printed before it, or a `file_name`."
    return f"the invoice {what} was not found. {advice}"

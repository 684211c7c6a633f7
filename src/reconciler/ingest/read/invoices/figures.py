"""Amounts and quantities as invoices print them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from reconciler.ingest.read.controls import number_in
from reconciler.ingest.read.conventions import DECIMAL_COMMA
from reconciler.ingest.read.invoices.dates import DATE
from reconciler.ingest.read.words import pattern

HALF_A_CENT = Decimal("0.005")
MOST_ROUNDING = Decimal("0.05")
MINUTE = "minute"

CURRENCY = rf"(?:(?:US|CA|AU|NZ|[ACSR])? ?\$|[€£¥₹]|(?i:{pattern('parts', 'currency')}|euros?|rs\.?|kr\.?|zł)(?![a-z]))"
_SIGNS = rf"(?:[-+(\u2212\u2013] ?|{CURRENCY} ?){{0,3}}"
_WHOLE = r"\d{1,3}(?:[,.' \xa0\u202f\u2019]\d{3}){1,3}|\d{1,3}(?:,\d\d){1,3},\d{3}|\d{1,9}"  # more is a phone number
_DIGITS = rf"(?:(?:{_WHOLE})(?:[.,]\d{{1,20}}|[,/]-)?(?:[eE][-+]0?\d)?|\.\d{{2,10}})"
FIGURE = rf"{_SIGNS}{_DIGITS}(?: ?(?:\(-\)|[-)*]|{CURRENCY}|(?i:cr|dr)\.?|TTC|HT|(?<=\.\d\d)T)){{0,3}}"
_MEASURE = re.compile(rf"(?:[@x] ?)?({FIGURE}) ?(%|/? ?[^\W\d][^\d]{{0,20}})?")
_CODES = {"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "£": "GBP", "₹": "INR", "¥": "JPY", "US$": "USD", "ZŁ": "PLN"}
_CODES |= {"C$": "CAD", "CA$": "CAD", "S$": "SGD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "R$": "BRL"}


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    return bool(re.fullmatch(FIGURE, text))


def is_money(text: str) -> bool:
    """A bare whole number may as well be the number of a page or of an account."""
    return is_figure(text) and bool(re.search(rf"[.,]\d|{CURRENCY}", text))


@lru_cache(maxsize=4096)
def is_wordy(text: str) -> bool:
    return (
        bool(re.search(r"[^\W\d]", text)) and not is_figure(text) and not re.fullmatch(f"(?i:{DATE})|{CURRENCY}", text)
    )


def is_rounding(difference: Decimal, amounts: int) -> bool:
    return abs(difference) <= min(HALF_A_CENT * amounts, MOST_ROUNDING)


def gives(quantity: Decimal | None, price: Decimal | None, amount: Decimal) -> bool:
    """Within what the rounding of all three allows."""
    return bool(quantity and price is not None and abs(abs(quantity * price) - abs(amount)) <= (2 + abs(amount)) / 200)


class Priced(NamedTuple):
    quantity: Decimal | None = None
    unit: str | None = None
    unit_price: Decimal | None = None

    def gives(self, amount: Decimal) -> bool:
        return gives(self.quantity, self.unit_price, amount)

    def checked(self, amount: Decimal, is_sure: bool) -> "Priced":
        """A product that is not the amount is the vendor's mistake only where nothing else can explain it."""
        # A price may be in cents, or for a thousand, or for a minute where the quantity is in seconds.
        scaled = (amount * scale for n in (60, 100, 1000, 10_000) for scale in (Decimal(1) / n, n))
        is_in_another_unit = not self.gives(amount) and any(self.gives(each) for each in scaled if abs(each) > 0.05)
        if is_in_another_unit or (self.quantity or 0) * (self.unit_price or 1) * amount < 0:
            return Priced(unit=self.unit)
        return self if is_sure or self.gives(amount) else self._replace(unit_price=None)


def currency_in(text: str) -> str | None:
    """Rs and kr are each the sign of several currencies."""
    signs = (sign.upper().replace(" ", "") for sign in re.findall(rf"(?<![A-Za-z]){CURRENCY}", text))
    sign = max((sign for sign in signs if sign[:2] not in ("RS", "KR")), key=len, default=None)
    return sign and _CODES.get(sign, sign)


def percents_in(text: str) -> list[Decimal]:
    return [Decimal(each.replace(",", ".")) for each in re.findall(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,4})?) *%", text)]


class Figures:
    """Reads the figures of one invoice, whose other figures show what 1,234 means."""

    def __init__(self, texts: Iterable[str], decimal_mark: str | None) -> None:
        figures = [found[0] for text in texts if (found := re.search(rf"(?<!\S){FIGURE}$", text))]
        commas = sum(bool(re.search(DECIMAL_COMMA.yes, text)) for text in figures)
        points = sum(bool(re.search(rf"{DECIMAL_COMMA.no}|^([$£₹]|Rs\.?) ?\d+,\d{{3}}", text)) for text in figures)
        shown = commas > points if max(commas, points) > 2 * min(commas, points) else None
        self._has_comma = decimal_mark == "comma" if decimal_mark else shown

    def is_unclear(self, text: str) -> bool:
        return self._has_comma is None and is_figure(text) and bool(re.search(DECIMAL_COMMA.unclear, text))

    def amount(self, text: str) -> Decimal:
        return self.value(text) or Decimal(0)

    def value(self, text: str) -> Decimal | None:
        if not is_figure(text):
            return None
        if re.search(r"\d[eE][-+]", text):
            return Decimal(text.replace(",", ".")) if re.fullmatch(r"-?\d([.,]\d+)?[eE][-+]\d+", text) else None
        text = re.sub(rf"{CURRENCY}|[,/]-", "", text)
        size = number_in(re.sub(r"[^\d.,]", "", text).rstrip("."), self._has_comma)
        return size and (-size if re.search(r"(?i)[-(\u2212\u2013]|cr", text) else size)

    def measure(self, text: str) -> tuple[Decimal | None, str]:
        """A figure and the unit after it, as in 120 min, 0.01/min or 8.25%."""
        found = _MEASURE.fullmatch(text)
        return (self.value(found[1]), found[2] or "") if found else (None, "")

"""Dates and periods as invoices word them, such as `1 - 30 Nov 2026` and `November 2026`."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.words import folded, pattern, patterns, plain

_MONTHS = [month.replace("(", "(?:") for month in patterns("months")]
MONTH = rf"(?:{'|'.join(_MONTHS)})(?![^\W\d])\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th|er|\.)?", r"(?:20\d\d|\d\d)(?![\d:])"
_IN_DIGITS = rf"(\d\d?)([-/.])(\d\d?)[-/.]{_YEAR}"
_CLOCK = r"(?:[ T,]+\d\d?:\d\d[\d:.]*(?: ?[ap]m)?(?: ?\(?(?:utc|gmt|z|[ecmp][sd]t|ces?t)\b\)?)?(?:\+\d\d:?\d\d)?)?"
DATE = (
    rf"(?:20\d\d[-/.]\d\d?[-/.]\d\d?|20\d\d[01]\d[0-3]\d|\d\d?[-/.]\d\d?[-/.]{_YEAR}"
    rf"|{_DAY}(?: of | de |[-/ ])?{MONTH}(?: de |[-/, ']*){_YEAR}|{MONTH}[- ]?{_DAY}(?: ?, ?|[- ]){_YEAR})"
)
_YEARLESS = rf"(?:{_DAY}[- ]?{MONTH}|{MONTH} ?{_DAY}(?!\d)|\d\d?/\d\d?(?![\d/])|\d\d?\.\d\d?\.)"
_TO = r"\s*(?:[-\u2010-\u2015~]|to\b:?|through|thru|until|till|bis(?: zum)?|au|t/m|tot(?: en met)?|al?\b)\s*"
RANGE = (
    rf"(?<![\w/.])(?:(?P<start>{DATE}|{_YEARLESS}|{_DAY}){_CLOCK}(?:{_TO}|(?<=\d\d) (?={DATE}))"
    rf"(?P<end>{DATE}|{_YEARLESS}|{_DAY} ?,? 20\d\d)(?P<clock>{_CLOCK}))(?!\d)"
)
_WHOLE_MONTH = rf"(?:{MONTH}[-, ]*20\d\d|{MONTH}-\d\d|20\d\d[-/]?[01]\d|[01]?\d[-/.]20\d\d)(?![-/.]?\d)"
PERIOD = rf"(?:{RANGE}|{_WHOLE_MONTH})"

Period = tuple[date, date]


def order_shown(text: str, by_country: bool = True) -> str | None:
    """By a date that can be read only one way, or a period that is a month in only one, or else by the country."""
    found = list(re.finditer(rf"(?<![\w/.]){_IN_DIGITS}", text))
    pairs = [(int(each[1]), int(each[3])) for each in found]
    ranges = [each[0] for each in re.finditer(rf"{_IN_DIGITS}{_TO}{_IN_DIGITS}", text)][:20]

    def has_a_month(order: str) -> bool:
        periods = filter(None, (Dates(order).period(each, None) for each in ranges))
        return any(27 <= (end - start).days <= 31 for start, end in periods)

    has_us_address = re.search(r"[a-z],? [A-Z]{2},? \d{5}(?!\d)", text) and "$" in text
    is_elsewhere = re.search(pattern("day_first"), folded(text)) or re.search(r"[£₹]|\b(GBP|INR|Rs)\b", text)
    for day_first, month_first in (
        [any(12 < pair[at] <= 31 and 0 < pair[1 - at] <= 12 for pair in pairs) for at in (0, 1)],
        (has_a_month("day_first"), has_a_month("month_first")),
        (found and all(each[2] == "." for each in found), False),
        (found and by_country and is_elsewhere, found and by_country and has_us_address),
    ):
        if day_first or month_first:
            return None if day_first and month_first else "day_first" if day_first else "month_first"
    return None


class Dates:
    def __init__(self, order: str | None) -> None:
        self._order = order

    def day(self, text: str) -> date | None:
        found = re.search(DATE, text, re.IGNORECASE)
        return _date(*self._parts(found[0])) if found else None

    def required(self, text: str) -> date:
        if not (day := self.day(text)):
            raise UnreadableFileError(f"{text!r} is not a date. Check the feed's `date_order` and `columns`.")
        return day

    def between(self, start: str, end: str, near: date | None) -> Period:
        """Each text is a day, or a whole period."""
        whole = self.period(start, near), self.period(end, near)
        first, last = whole[0][0] if whole[0] else self.required(start), whole[1][1] if whole[1] else self.required(end)
        if not 0 <= (last - first).days <= 366:
            raise UnreadableFileError(f"its period cannot be {first} to {last}. Check the feed's `date_order`.")
        return (first, last) if whole[1] else inclusive(first, last)

    def period(self, text: str, near: date | None) -> Period | None:
        """The last day is included. `near` gives the year, where the text does not."""
        if found := re.search(RANGE, text, re.IGNORECASE):
            return self._range(found, near)
        if re.search(DATE, text, re.IGNORECASE) or not (found := re.search(_WHOLE_MONTH, text, re.IGNORECASE)):
            return None
        digits = re.findall(r"20\d\d|\d\d?", found[0])
        year = int(max(digits, key=len)) % 2000 + 2000
        first = _date(year, _month_in(found[0]) or int(min(digits, key=len)), 1)
        return (first, first.replace(day=monthrange(first.year, first.month)[1])) if first else None

    def _range(self, found: re.Match[str], near: date | None) -> Period | None:
        (year, month, day), (last_year, last_month, last_day) = self._parts(found["start"]), self._parts(found["end"])
        month, last_month = month or last_month, last_month or month
        turns = month > last_month  # into the next year
        last_year = last_year or (year and year + turns)
        if near and not last_year:
            last_year = near.year + round((near.month - last_month) / 12)
        start, end = _date(year or last_year - turns, month, day), _date(last_year, last_month, last_day)
        return inclusive(start, end, "00:00" in found["clock"][:7]) if start and end else None

    def _parts(self, text: str) -> tuple[int, int, int]:
        """Year, month and day, with 0 for what is left out."""
        digits = re.findall(r"\d+", re.sub(r"^(20\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", text))
        first, second, third = [*map(int, digits), 0, 0][:3]
        if len(digits[0]) == 4:
            return first, second, third
        if (month := _month_in(text)) or second > 2000 or not second:
            return second and second % 2000 + 2000, month, first
        if not self._order and first != second and max(first, second) <= 12:
            raise UnreadableFileError(
                f"the date {text!r} could have the day or the month first, and no other date shows which. "
                "Set `date_order: day_first` or `date_order: month_first` on the feed."
            )
        is_day_first = self._order == "day_first" if self._order else first > 12
        return third and third % 2000 + 2000, *((second, first) if is_day_first else (first, second))


def inclusive(start: date, end: date, ends_at_midnight: bool = False) -> Period:
    """A month or some weeks that end on the day on which they began do not take in that day twice."""
    is_round = start.day == end.day or (ends_at_midnight and start.weekday() == end.weekday())
    return start, end - timedelta(days=is_round and end > start)


def _month_in(text: str) -> int:
    words = re.findall("[a-z]+", plain(text))
    return next((at for at, month in enumerate(_MONTHS, 1) if any(re.fullmatch(month, word) for word in words)), 0)


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day) if year > 1970 else None
    return None

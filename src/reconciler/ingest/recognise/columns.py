"""A sample of one column, and what its values could be."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cached_property
from statistics import median
from typing import NamedTuple

import pyarrow as pa

from reconciler.ingest.read.engine import engine
from reconciler.ingest.read.number_sql import decimal_sql, milliseconds_sql
from reconciler.ingest.read.prefixes import prefixes_in
from reconciler.ingest.read.time_sql import time_steps
from reconciler.settings.reading import Place

_NOTHING = re.compile(r"|-+|null|none|nan|n/?a|\\n|0000-00-00.*", re.IGNORECASE)
YES = {"true": "false", "yes": "no", "t": "f", "y": "n", "1": "0"}  # each with its no
_USUAL_INCREMENTS = {"1", "6", "10", "12", "15", "18", "20", "24", "30", "60"}
_OCTET = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_ADDRESS = rf"{_OCTET}(\.{_OCTET}){{3}}(:\d+)?"
_SHAPES = {
    "full number": r"""(=?["'])?(\d+[#*])?\+?\(?\d([\s()/-]{0,2}[\dxX*]){6,19}(\.0)?["#]?|\d{3}\.\d{3}\.\d{4}"""
    r"|.*\b(sips?|tel):\+?\d{7,}.*|.*<\+?\d{7,}>|\+?\d{7,}@.+|\d{1,3}([,.]\d{3}){3,}",
    "short number": r"[+*#]?\d[\d*#]{1,5}|.*\b(sips?|tel|client):.+|.*<\d+>",
    "mangled number": r"\d[.,]\d+[eE]\+\d+",
    "clock": r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[APap][Mm])?",
    "whole": r"\d+",
    "decimal": r"\D{0,4}\d*[.,]\d+([eE]-\d+)?\D{0,4}|\d[eE]-\d+",
    "increment": r"\d{1,3}(\.0+)? ?s?( *[/+:x-] *\d{1,3} ?s?)?",
    "name": r".*[^\W\d_].*",
    "words": r".*[^\W\d_]{2}.*",
}


class Value(NamedTuple):
    """A text as each sort of field would read it."""

    day_first: datetime | None = None
    month_first: datetime | None = None
    seconds: float | None = None
    amount: float | None = None


@dataclass(eq=False)
class Column:
    place: Place
    name: str
    texts: list[str]
    values: list[Value] = field(default_factory=list)  # once `read_values` has been called

    def __str__(self) -> str:
        """How a question names it."""
        name = self.name if self.name == self.place else f"column {self.place}{f' {self.name!r}' * bool(self.name)}"
        example = next((text for text in self.filled if text.strip("0.,")), "".join(self.filled[:1]))
        return f"{name} ({example[:24] or 'empty'})"

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if not _NOTHING.fullmatch(text)]

    @property
    def variety(self) -> int:
        return len(set(self.filled))

    @property
    def digits(self) -> float:
        """How many a value usually has."""
        return median([len(re.sub(r"\D", "", text)) for text in self.filled] or [0])

    def share(self, *shapes: str) -> float:
        pattern = re.compile(f"(?!{_ADDRESS}$)(?:{'|'.join(_SHAPES[shape] for shape in shapes)})")
        return self._share(pattern.fullmatch(text) for text in self.filled)

    def is_mostly(self, *shapes: str) -> bool:
        return self.share(*shapes) > 0.6

    def _share(self, found: Iterable[object]) -> float:
        return sum(each is not None for each in found) / max(len(self.filled), 1)

    @cached_property
    def date_order(self) -> str | None:
        """Where only one order reads all its dates."""
        day, month = (sum(value[at] is not None for value in self.values) for at in (0, 1))
        return "day_first" if day > month else "month_first" if month > day else None

    @cached_property
    def times(self) -> list[datetime | None]:
        return [value.day_first if self.date_order == "day_first" else value.month_first for value in self.values]

    @property
    def may_be_times(self) -> bool:
        """Switches write 0 for a time that never came."""
        return any(self.times) and self._share(self.times) + self._share(t for t in self.filled if t == "0") > 0.6

    @property
    def is_times(self) -> bool:
        """With no name to say so. Bare digits are as often a prefix or a number, unless they are close and recent."""
        times = sorted(filter(None, self.times))
        if not self.may_be_times or not self.is_mostly("whole", "decimal"):
            return self.may_be_times
        return self.digits > 7 and times[0].year >= 2005 and times[-1].year < 2040 and (times[-1] - times[0]).days < 400

    @property
    def has_time_of_day(self) -> bool:
        return any(at.time() != time() for at in self.times if at)

    @property
    def seconds(self) -> list[float | None]:
        return [value.seconds for value in self.values]

    @property
    def may_be_seconds(self) -> bool:
        is_tiny = 0 < typical(self.amounts) < 0.1  # as a charge is, and not even a call in minutes
        return self._share(self.seconds) > 0.6 and not self.is_times and self.digits < 10 and not is_tiny

    @property
    def amounts(self) -> list[float | None]:
        return [value.amount for value in self.values]

    @property
    def may_be_amounts(self) -> bool:
        """A deck may write a word for the codes that it blocks."""
        return self._share(self.amounts) > 0.4 and not self.is_times and not self.is_mostly("full number")

    @property
    def is_a_flag(self) -> bool:
        return {text.lower() for text in self.filled} <= {*YES, *YES.values()}

    @property
    def is_increments(self) -> bool:
        """With no name to say so. 60/0 is a price for each call."""
        parts = {part for text in self.filled for part in re.split(" ?[/+] ?", text.removesuffix("/0"))}
        return parts <= _USUAL_INCREMENTS

    @property
    def is_in_tenths(self) -> bool:
        """As minutes often are, and money is not."""
        return all(re.fullmatch(r"\d+([.,]\d)?", text) for text in self.filled)

    @property
    def is_money(self) -> bool:
        """With no name to say so."""
        return self.may_be_amounts and self.share("decimal") > 0.3 and any(a and a % 1 for a in self.amounts)

    @cached_property
    def prefixes(self) -> list[str | None]:
        """The first in each cell."""
        return [_first_prefix(text) for text in self.texts]

    @property
    def may_be_prefixes(self) -> bool:
        return self._share(self.prefixes) > 0.6 and not (self.is_times and not self.is_mostly("whole"))

    def starts(self, other: "Column", or_equals: bool = False) -> bool:
        """Whether its digits begin the other's in nearly every row, as a country's code begins a number."""
        pairs = [(a.lstrip("0"), b.lstrip("0")) for a, b in zip(self.prefixes, other.prefixes, strict=True) if a and b]
        return sum(bool(a) and b.startswith(a) and (or_equals or a != b) for a, b in pairs) > 0.8 * len(pairs)

    @property
    def counts_up(self) -> bool:
        """As a row's number or a record's id does."""
        numbers = [int(text) for text in self.filled[:200] if text.isascii() and text.isdigit()]
        return len(numbers) > 4 and numbers == sorted(set(numbers)) and numbers[-1] - numbers[0] < 3 * len(numbers)


def typical(figures: Iterable[float | None]) -> float:
    return median([abs(figure) for figure in figures if figure] or [0])


def _first_prefix(text: str) -> str | None:
    try:
        return next(iter(prefixes_in(re.split(r"[,;|] |;", text)[0], is_joined=True)), None)
    except ValueError:
        return None if re.search(r"[^\d ,+-]|^\W*0,", text) else re.findall(r"\d+|$", text)[0] or None


def read_values(columns: list[Column]) -> None:
    """With the SQL that a run uses, so that what is proposed as a time or an amount will be read as one."""
    texts = list({text for column in columns for text in column.texts if len(text) < 50 and re.search(r"\d", text)})
    query = "select *, false as decimal_comma from texts, (values (true), (false)) as orders (day_first)"
    for step in time_steps("text", None, is_filled=True):
        query = f"select *, {', '.join(f'{value} as {name}' for name, value in step.items())} from ({query})"
    with engine(threads=1) as database:
        database.register("texts", pa.table({"text": pa.array(texts, pa.string())}))
        rows = database.sql(f"""
            select
                text,
                any_value(text_time) filter (day_first and year(text_time) < 2200),
                any_value(text_time) filter (not day_first and year(text_time) < 2200),
                any_value({milliseconds_sql("text", None)}) / 1000,
                any_value({decimal_sql("text", "double")})
            from ({query})
            group by text
        """).fetchall()
    values = {text: Value(*readings) for text, *readings in rows}
    for column in columns:
        column.values = [values.get(text, Value()) for text in column.texts]

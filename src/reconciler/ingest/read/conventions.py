"""Decides, for a whole file, the things that one value cannot show: 01/02/2026, 1,234 and 000217."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.controls import Controls, sum_of
from reconciler.ingest.read.fields import AMOUNTS, DURATIONS, FACTORS, TIMES, extremes, rows_not_left_out, with_columns
from reconciler.settings.reading import Reading, span

Rereader = Callable[[Controls], Iterator[pa.Table]]

_OVER_12 = r"(1[3-9]|2\d|3[01])"
_UP_TO_12 = r"(0?[1-9]|1[0-2])"
_WEEKDAY = r"^([A-Za-z]+,? +)?"


@dataclass(frozen=True)
class _Question:
    """Patterns for values that say yes, that say no, and that could be read both ways."""

    fields: tuple[str, ...]
    yes: str
    no: str
    unclear: str


_DAY_FIRST = _Question(
    TIMES,
    yes=rf"{_WEEKDAY}{_OVER_12}[-/. ]+{_UP_TO_12}[-/. ]+\d\d",
    no=rf"{_WEEKDAY}{_UP_TO_12}[-/. ]+{_OVER_12}[-/. ]+\d\d",
    unclear=rf"{_WEEKDAY}{_UP_TO_12}[-/. ]+{_UP_TO_12}[-/. ]+\d\d",
)
_SAME_BOTH_WAYS = _WEEKDAY + "(" + "|".join(rf"0?{n}[-/. ]+0?{n}" for n in range(1, 13)) + ")[-/. ]"


def _shows_decimal(mark: str, other: str) -> str:
    return rf"{mark}(\d\d?|\d{{4,}})\D*$|^\D*(0|\d{{4,}}){mark}\d|\d{other}\d{{3}}({mark}|{other})\d"


DECIMAL_COMMA = _Question(
    AMOUNTS + DURATIONS + FACTORS,
    yes=_shows_decimal(",", r"\."),
    no=_shows_decimal(r"\.", ","),
    unclear=r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$",
)


def _count(table: pa.Table, fields: tuple[str, ...], pattern: str) -> int:
    columns = [table[name] for name in fields if name in table.column_names]
    if not columns:
        return 0
    values = pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
    return int(pc.sum(pc.match_substring_regex(values, pattern), min_count=0).as_py())


def _example(table: pa.Table, fields: tuple[str, ...], pattern: str, but: str = "^$") -> tuple[int, str, str] | None:
    """The line, field and value of a match."""
    for name in fields:
        if name in table.column_names and pc.any(found := pc.match_substring_regex(table[name], pattern)).as_py():
            rows = table.select(["line", name]).filter(found)
            rows = rows.filter(pc.invert(pc.match_substring_regex(rows[name], but)))
            if rows.num_rows:
                return rows["line"][0].as_py(), name, rows[name][0].as_py()
    return None


def _is_year_first(column: pa.ChunkedArray) -> bool:
    least, greatest = extremes(column)
    return least[:3] == greatest[:3] and bool(re.match("[0-9]{3}", least))


class Conventions:
    """Learns from each chunk in turn, and reads ahead only when a value needs an answer that none has given yet."""

    def __init__(self, reading: Reading, controls: Controls, reread: Rereader) -> None:
        self._reading, self._controls, self._reread = reading, controls, reread
        self.day_first = reading.date_order == "day_first" if reading.date_order else None
        self.decimal_comma = reading.decimal_mark == "comma" if reading.decimal_mark else None
        self.is_hhmmss = reading.duration_format == "hhmmss"
        self._knows_dates = reading.date_order is not None or bool(re.match("%y|%b", reading.time_format or ""))
        self._knows_decimals = reading.decimal_mark is not None
        self._knows_durations = reading.duration_format is not None or reading.format != "fixed"

    def apply(self, table: pa.Table) -> pa.Table:
        records = rows_not_left_out(table)
        if not self._knows_dates:
            self._learn_dates(records)
        if not self._knows_decimals:
            self._learn_decimals(records)
        if not self._knows_durations:
            self._learn_durations(records)
        if self.is_hhmmss:
            return with_columns(table, **{n: _as_clock(table[n]) for n in DURATIONS if n in table.column_names})
        return table

    def _votes(self, table: pa.Table, question: _Question) -> tuple[int, int]:
        return _count(table, question.fields, question.yes), _count(table, question.fields, question.no)

    def _votes_ahead(self, question: _Question) -> tuple[int, int]:
        yes = no = 0
        for table in self._reread(Controls()):
            more = self._votes(rows_not_left_out(table), question)
            yes, no = yes + more[0], no + more[1]
            if yes + no > 100:
                break
        return yes, no

    def _learn_dates(self, table: pa.Table) -> None:
        question = _DAY_FIRST
        not_year_first = tuple(n for n in question.fields if n in table.column_names and not _is_year_first(table[n]))
        if not _count(table, not_year_first, _WEEKDAY + r"\d\d?[-/. ]+\d\d?[-/. ]"):
            return
        unclear = _example(table, question.fields, question.unclear, but=_SAME_BOTH_WAYS)
        if not unclear:
            return
        line, name, value = unclear
        yes, no = self._votes(table, question)
        if yes + no < 2:
            yes, no = self._votes_ahead(question)
        expected = self._expected_order(value)
        self._knows_dates = True
        agreeing, opposed = (yes, no) if expected else (no, yes)
        if expected is not None and (agreeing >= opposed or (opposed == 1 and table.num_rows > 10)):
            self.day_first = expected  # a lone date that goes against the feed is a bad row, not evidence
        elif bool(yes) != bool(no) or min(yes, no) * 100 < max(yes, no):
            self.day_first = yes > no
        else:
            evidence = "the file has dates in both orders" if yes else "no date in the file shows which"
            raise UnreadableFileError(
                f"line {line}: {name} {value!r} could have the day or the month first, and {evidence}. "
                "Set `date_order: day_first` or `date_order: month_first` on the feed."
            )

    def _expected_order(self, value: str) -> bool | None:
        """`time_format` speaks for a date only while the date has its separator."""
        written = re.search(r"\d([-/. ])", value)
        stated = re.search(r"%-?([dm])([-/. ])%-?[dm][-/. ]%[Yy]", self._reading.time_format or "")
        if written and stated and written[1] == stated[2]:
            return stated[1] == "d"
        return True if written and written[1] == "." else None

    def _learn_decimals(self, table: pa.Table) -> None:
        question = DECIMAL_COMMA
        yes, no = self._votes(table.slice(0, 1000), question)
        if not yes and not no:
            unclear = _example(table, question.fields, question.unclear)
            if not unclear:
                return
            yes, no = self._votes_ahead(question)
            line, name, value = unclear
            has_comma = _example(table, question.fields, question.unclear, but=r"\.")
            if not yes and not no and (has_comma or self._controls.usual_decimal_comma is None):
                line, name, value = has_comma or unclear
                raise UnreadableFileError(
                    f"line {line}: {name} {value!r} could have a decimal mark or a thousands separator, and no number "
                    "in the file shows which. Set `decimal_mark: point` or `decimal_mark: comma` on the feed."
                )
        self._knows_decimals = True
        # With evidence both ways, each unclear value is rejected.
        self.decimal_comma = None if yes and no else bool(yes)

    def _learn_durations(self, table: pa.Table) -> None:
        """Six digits may be HHMMSS. The trailer's total can prove it; a long run without 60 to 99 only suggests it."""
        places = self._reading.places()
        six_wide = [n for n in DURATIONS if n in places and len(range(*span(places[n][0]))) == 6]
        if not six_wide or _count(table, (six_wide[0],), r"^\d*[6-9]\d(\d\d)?$"):
            self._knows_durations = True
            return
        name = six_wide[0]
        if not _count(table, (name,), r"[1-9]\d*\d\d$"):
            return
        self._knows_durations = True
        controls, plain, clock, long_values = Controls(), 0, 0, set()
        for rows in self._reread(controls):
            if _count(rows, (name,), r"^\d*[6-9]\d(\d\d)?$"):
                return
            plain += int(sum_of(rows[name], False) or 0)
            clock += int(sum_of(_as_clock(rows[name]), False) or 0)
            long_values |= {value for value in pc.unique(rows[name]).to_pylist() if len(value.lstrip("0")) > 2}
        trailer = controls.trailer_text or ""
        if f"0{plain}" in trailer:
            return
        self.is_hhmmss = f"{clock // 3600:02}{clock // 60 % 60:02}{clock % 60:02}" in trailer
        if not self.is_hhmmss and len(long_values) >= 30:
            raise UnreadableFileError(
                f"every {name} could be HHMMSS, such as {max(long_values)}, which would be unusual for seconds. "
                "Set `duration_format: hhmmss` or `duration_format: seconds` on the feed."
            )


def _as_clock(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(pc.utf8_lpad(column, 6, "0"), r"^(\d+)(\d\d)(\d\d)$", r"\1:\2:\3")

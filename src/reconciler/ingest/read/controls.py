"""Checks a file's rows against the counts and totals that its header and trailer state."""

import re
from dataclasses import dataclass
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import rows_not_left_out
from reconciler.ingest.read.layout import Layout
from reconciler.ingest.read.pages import Page
from reconciler.ingest.read.words import as_written
from reconciler.settings.reading import ControlLine

SUMMED = ("charge", "amount", "monthly_rent", "billed_seconds", "duration_seconds")
ROWS_KEPT_UNSUMMED = 1_000_000


@dataclass(frozen=True)
class _Statement:
    line: int
    figure: str  # `count`, or the fields it may total, with spaces between
    text: str
    is_sure: bool  # the feed says that the figure is here
    extra: int = 0


def number_in(text: str, decimal_comma: bool | None) -> Decimal | None:
    """A total or one of its terms: an amount, seconds, or a time such as 01:02:03."""
    if re.fullmatch(r"\d{1,9}(:\d\d?){1,2}(\.\d+)?", text):
        return sum((Decimal(part) * 60**power for power, part in enumerate(reversed(text.split(":")))), Decimal(0))
    found = re.fullmatch(r"\D{0,6}?([\d.,][\d.,' \xa0\u202f]{0,30})([eE][-+]\d\d?)?\D{0,6}", text)
    if not found:
        return None
    digits = re.sub(r"[^\d.,]", "", found[1])
    last = re.sub(r"\d", "", digits)[-1:]
    is_unclear = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits)
    if last and (digits.count(last) > 1 or (is_unclear and (last == ",") != bool(decimal_comma))):
        last = ""
    whole, _, fraction = digits.rpartition(last) if last else (digits, "", "")
    value = Decimal(f"0{re.sub(r'[.,]', '', whole)}.{fraction}{found[2] or ''}")
    return -value if re.search(r"(?<![eE])-|[(\u2212]|CR$", text) else value


def sum_of(column: pa.ChunkedArray, decimal_comma: bool | None) -> Decimal | None:
    """None if some value is no number. That row is rejected, which says enough."""
    counted = pc.value_counts(column)
    values, counts = counted.field("values"), counted.field("counts")
    bare = pc.utf8_trim(values, "$€£ ")
    is_plain = pc.fill_null(pc.match_substring_regex(bare, r"^-?\d{1,12}$|^-?\d{1,12}\.\d{1,12}$"), False)
    if decimal_comma:
        is_plain = pc.and_not(is_plain, pc.fill_null(pc.match_substring(bare, "."), False))
    terms = pc.multiply(bare.filter(is_plain).cast(pa.decimal128(24, 12)), counts.filter(is_plain).cast("int32"))
    total: Decimal = pc.sum(terms, min_count=0).as_py()
    others = pc.invert(is_plain)
    for text, count in zip(values.filter(others).to_pylist(), counts.filter(others).to_pylist(), strict=True):
        value = number_in(text, decimal_comma) if text else Decimal(0)
        if value is None:
            return None
        total += value * count
    return total


class _Sums:
    """Most files state no total, so summing waits until one does or the kept columns grow large."""

    def __init__(self) -> None:
        self.records = 0
        self._kept: list[pa.Table] = []
        self._kept_rows = 0
        self._sums: dict[str, Decimal | None] = {}

    def add(self, table: pa.Table, decimal_comma: bool | None) -> None:
        self.records += table.num_rows
        self._kept.append(table.select([name for name in SUMMED if name in table.column_names]))
        self._kept_rows += table.num_rows
        if self._kept_rows > ROWS_KEPT_UNSUMMED:
            self.totals(decimal_comma)

    def totals(self, decimal_comma: bool | None) -> dict[str, Decimal | None]:
        for name in SUMMED:
            if chunks := [chunk for kept in self._kept if name in kept.column_names for chunk in kept[name].chunks]:
                before, more = self._sums.get(name, Decimal(0)), sum_of(pa.chunked_array(chunks), decimal_comma)
                self._sums[name] = None if before is None or more is None else before + more
        self._kept, self._kept_rows = [], 0
        return self._sums


class Controls:
    """What a reader learns about a file besides its records."""

    def __init__(self) -> None:
        self.sequence_number: int | None = None
        self.cut_short: str | None = None
        self.pages: list[Page] = []
        self.trailer_text: str | None = None
        self.usual_decimal_comma: bool | None = False  # what 1.234 means here, failing other evidence
        self.layout: Layout | None = None  # of a delimited table
        self._statements: list[_Statement] = []
        self._records, self._left_out = _Sums(), _Sums()

    def state(self, line: int, figure: str, text: str, is_sure: bool = False, extra: int = 0) -> None:
        if text or is_sure:
            self._statements.append(_Statement(line, figure, text, is_sure, extra))

    def state_declared(self, line: int, control: ControlLine, texts: dict[str, str]) -> None:
        figures = {"count": "count", "seconds": "billed_seconds duration_seconds", "amount": "charge amount"}
        for figure, text in texts.items():
            if figure != "sequence":
                self.state(line, figures[figure], text, True, control.count_includes if figure == "count" else 0)
            elif re.fullmatch("[0-9]{1,18}", text):
                self.sequence_number = int(text)

    def state_total_row(self, line: int, cells: list[str], values: dict[str, str]) -> None:
        if count := as_written("other_lines", "count").search(" ".join(filter(None, cells))):
            self.state(line, "count", "".join(count.groups("")).replace(",", ""))
        for name in SUMMED:
            if re.search(r"\d", text := values.get(name, "")) and not (count and text in count[0]):
                self.state(line, name, text)

    def count(self, table: pa.Table, decimal_comma: bool | None) -> None:
        if "is_further_leg" in table.column_names:
            table = table.filter(pc.invert(pc.fill_null(table["is_further_leg"], False)))
        if "left_out" in table.column_names and table["left_out"].null_count < table.num_rows:
            self._left_out.add(table.filter(pc.is_valid(table["left_out"])), decimal_comma)
            table = rows_not_left_out(table)
        self._records.add(table, decimal_comma)

    def _held(self, figure: str, decimal_comma: bool | None) -> tuple[str, Decimal | None, Decimal | None]:
        """A figure's name, and its value for the records and for the rows left out."""
        if figure == "count":
            return "records", Decimal(self._records.records), Decimal(self._left_out.records)
        sums, others = self._records.totals(decimal_comma), self._left_out.totals(decimal_comma)
        name = next((name for name in figure.split() if name in sums), figure)
        return name, sums.get(name, None if self._records.records else Decimal(0)), others.get(name, Decimal(0))

    def disagreement(self, decimal_comma: bool | None, is_hhmmss: bool) -> str | None:
        for figure in dict.fromkeys(statement.figure for statement in self._statements):
            statements = [statement for statement in self._statements if statement.figure == figure]
            last = statements[-1]
            name, actual, left_out = self._held(figure, decimal_comma)
            if actual is None:
                continue
            is_clock = is_hhmmss and "seconds" in figure
            texts = [re.sub(r"^(\d+)(\d\d)(\d\d)$", r"\1:\2:\3", s.text) if is_clock else s.text for s in statements]
            stated = [value - last.extra for text in texts if (value := number_in(text, decimal_comma)) is not None]
            if len(stated) < len(statements):
                if last.is_sure:
                    return f"line {last.line} should state the total of {name}, but has {last.text!r} there"
                continue
            may_be_minutes = "seconds" in name and not last.is_sure
            # A total may take in the rows left out, as an amount due does, or stand beside one that does.
            tries = [(stated, actual), (stated, actual + (left_out or 0))]
            tries += [([value], actual) for value in stated if self._left_out.records]
            # A report sums its talk times before it drops each one's fraction.
            slack = self._records.records if name == "duration_seconds" and ":" in last.text and may_be_minutes else 0
            if not any(_agrees(values, held, may_be_minutes, slack) for values, held in tries):
                what = f"{stated[-1] + last.extra:f} records" if figure == "count" else f"a total {name} of {last.text}"
                return f"line {last.line} states {what}, but the file holds {actual.normalize():f}"
        return None


def _agrees(stated: list[Decimal], actual: Decimal, may_be_minutes: bool, slack: int) -> bool:
    """The last total may cover the file, or each may cover its own section. A total may be rounded."""
    step = Decimal(1).scaleb(min(int(value.as_tuple().exponent) for value in stated))
    if step == 1 and actual != actual.to_integral_value() and not may_be_minutes:
        step = Decimal("0.01")  # a spreadsheet writes 12.00 as 12
    candidates = [actual, actual / 60] if may_be_minutes else [actual]
    return any(abs(total - candidate) < step + slack for total in (stated[-1], sum(stated)) for candidate in candidates)

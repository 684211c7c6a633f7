"""What a comparison found. The screen, the workbook and the page all show this."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from reconciler.text import exact

SQL = Path(__file__).with_name("sql")


class Cause(NamedTuple):
    title: str
    meaning: str


CAUSES = {
    "outside_period": Cause("Outside the shared period", "Calls before or after the period that both sides cover."),
    "only_ours": Cause("Only in ours", "Calls that we have and they do not."),
    "only_theirs": Cause("Only in theirs", "Calls that they have and we do not."),
    "duplicate": Cause("Duplicates", "Rows that repeat a call of the same side."),
    "refund": Cause("Refunds", "Negative charges, and the charges that they cancel."),
    "unanswered": Cause("No seconds and no charge", "Unanswered attempts that only one side lists."),
    "internal": Cause("Calls to extensions", "Free calls to short numbers that only one side lists."),
    "split": Cause("One call in several rows", "Further rows of a call that the other side has as one row."),
    "duration": Cause("Different duration", "Both sides have the call, with different lengths."),
    "increments": Cause("Billing increments", "One side rounds the call's length up to a larger increment."),
    "price": Cause("Different price", "Both sides have the call, and charge different amounts for the same seconds."),
    "unpriced": Cause(
        "Priced on one side only", "One side has no charges. This is its matched calls at the other side's rates."
    ),
}


class Totals(NamedTuple):
    side: str
    label: str
    calls: int
    seconds: Decimal
    charge: Decimal | None  # None if the side has no charges
    first_at: datetime
    last_at: datetime


class Step(NamedTuple):
    """The figures are theirs less ours."""

    cause: str
    calls: int
    seconds: Decimal
    charge: Decimal | None  # None if neither side has charges
    affected_calls: int
    patterns: list[str]
    private_patterns: list[str]  # they name trunks, so they are not in the files to send


class Rejected(NamedTuple):
    side: str
    file: str
    line: int
    reason: str
    is_harmless: bool  # it holds no call


class Line(NamedTuple):
    """One line of the bridge, as a person reads it."""

    title: str
    calls: int
    seconds: Decimal
    charge: Decimal | None
    step: Step | None = None  # None for a total
    is_signed: bool = True


@dataclass
class Comparison:
    db: DuckDBPyConnection
    ours: Totals
    theirs: Totals
    steps: list[Step]
    pairs: int
    clock_offset_seconds: int | None
    readings: list[str]  # how the files were read
    warnings: list[str]
    rejected: list[Rejected]
    is_whole: bool  # no file's own totals say that it was cut short

    @property
    def unreadable(self) -> list[Rejected]:
        return [row for row in self.rejected if not row.is_harmless]

    @property
    def is_complete(self) -> bool:
        return self.is_whole and not self.unreadable

    @property
    def notes(self) -> list[str]:
        """For the workbook and the page."""
        unreadable = f"Rows that could not be read, and are not in the totals: {len(self.unreadable):,}."
        return [
            *self.warnings,
            *[f"{unreadable} The workbook lists them."] * bool(self.unreadable),
            "Each step is theirs less ours. The steps show where the files differ, and not which side is right.",
            "Times are as each file gives them. A time that is written with an offset is shown in UTC.",
            *self.readings,
        ]

    @property
    def are_both_priced(self) -> bool:
        return self.ours.charge is not None and self.theirs.charge is not None

    @property
    def lines(self) -> list[Line]:
        ours, theirs = (Line(each.side.title(), *each[2:5], is_signed=False) for each in (self.ours, self.theirs))
        steps = [Line(CAUSES[step.cause].title, *step[1:4], step) for step in self.steps if step.affected_calls]
        charge = (theirs.charge or Decimal(0)) - (ours.charge or 0) if self.are_both_priced else None
        difference = Line("Theirs less ours", theirs.calls - ours.calls, theirs.seconds - ours.seconds, charge)
        return [ours, *steps, theirs, difference]

    @property
    def decimals(self) -> int:
        """Enough to show every amount of the bridge exactly, so that it adds up as printed."""
        return max(len(exact(line.charge or Decimal(0)).partition(".")[2]) for line in self.lines)

    @property
    def decimals_of_seconds(self) -> int:
        return 3 * any(line.seconds % 1 for line in self.lines)

    def figures(self, line: Line) -> list[str]:
        """Its calls, seconds, minutes and amount."""

        def written(value: Decimal | None, decimals: int) -> str:
            sign = "+" if line.is_signed and round(value or 0, decimals) else ""
            return "-" if value is None else f"{value:{sign}z,.{decimals}f}"

        seconds, minutes = written(line.seconds, self.decimals_of_seconds), written(line.seconds / 60, 1)
        charge = line.charge if self.are_both_priced else line.charge or None
        return [written(Decimal(line.calls), 0), seconds, minutes, written(charge, self.decimals)]

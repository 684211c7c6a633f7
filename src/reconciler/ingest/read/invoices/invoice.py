"""An invoice as it was read, whatever its format."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

import pyarrow as pa

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fields import table_of
from reconciler.ingest.read.invoices.dates import Period
from reconciler.text import exact

Found = TypeVar("Found")


@dataclass(frozen=True)
class Line:
    line: int  # a PDF's page, a sheet's row, or the position among an XML file's lines
    description: str
    amount: Decimal  # before tax
    line_type: str | None = None  # only where the invoice or the feed states it. Otherwise the models decide
    section: str | None = None
    destination: str | None = None
    number: str | None = None
    quantity: Decimal | None = None
    unit: str | None = None
    unit_price: Decimal | None = None
    period: Period | None = None
    reference: str | None = None


@dataclass
class Invoice:
    """It is loaded only if it has no `questions`. Until then it holds as much as could be read."""

    invoice_id: str | None = None
    issued_on: date | None = None
    period: Period | None = None
    currency: str | None = None
    vendor: str | None = None
    total: Decimal | None = None  # of the current charges, with tax
    lines: list[Line] = field(default_factory=list)
    left_out: list[tuple[int, str, str]] = field(default_factory=list)  # other amounts: line, text and reason
    questions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    keys: dict[str, Any] = field(default_factory=dict)  # of a feed that reads the next invoice in the same way

    @property
    def sum_of_lines(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    def unless_unsure(self, step: Callable[[], Found]) -> Found | None:
        """A step that cannot be sure leaves a question, and the other steps still run."""
        try:
            return step()
        except UnreadableFileError as error:
            self.questions += [str(error)] * (str(error) not in self.questions)
            return None

    def check(self, advice: str) -> None:
        if not self.questions and not self.lines:
            self.questions.append(f"it has no lines with an amount. {advice}")
        if not self.questions and not self.issued_on and not all(line.period or self.period for line in self.lines):
            self.questions.append(f"it has neither a date nor a period. {advice}")
        if not self.questions and self.total is not None and self.sum_of_lines != self.total:
            self.questions.append(
                f"the lines add up to {exact(self.sum_of_lines)}, but the total is {exact(self.total)}, "
                f"a difference of {exact(abs(self.total - self.sum_of_lines))}. {advice}"
            )

    def turn_into_credit(self, reference: str | None) -> None:
        """A credit note's amounts are usually written without a sign."""
        sign = -1 if self.sum_of_lines > 0 else 1
        self.total = self.total and sign * self.total
        self.lines = [
            replace(
                line,
                amount=sign * line.amount,
                line_type="tax" if line.line_type == "tax" else "credit",
                quantity=None,
                unit_price=None,
                reference=reference or line.reference,
            )
            for line in self.lines
        ]

    def table(self) -> pa.Table:
        """A row for each amount, which is a line or says why it is not."""
        rows: list[dict[str, Any]] = [self._fields(line) for line in self.lines]
        rows += [{"line": line, "raw_text": text, "left_out": why} for line, text, why in self.left_out]
        rows.sort(key=lambda row: row["line"])
        return table_of(rows)

    def _fields(self, line: Line) -> dict[str, Any]:
        start, end = line.period or self.period or (None, None)
        values = {name: getattr(self, name) for name in ("vendor", "invoice_id", "issued_on", "currency")}
        values |= vars(line) | {"period_start": start, "period_end": end, "period": None}
        # With this many decimals, no point can be taken for a thousands separator.
        places = {"quantity": ".6f", "unit_price": ".10f", "amount": ".8f"}
        texts = {name: format(value, places.get(name, "")) for name, value in values.items() if value is not None}
        return texts | {"line": line.line, "raw_text": f"{line.description}  {exact(line.amount)}"}

"""What a reconciliation of the demo must find, and what it must leave alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from reconciler.demo.parties import Invoice, Record, Vendor


@dataclass
class Overcharge:
    """One row that `fct_vendor_errors` must have. It concerns a record or else an invoice."""

    case: str
    vendor: Vendor
    error_type: str
    amount: Decimal
    claim_status: str
    record: Record | None = None
    invoice: Invoice | None = None


@dataclass
class LookAlike:
    """Records that resemble a mistake, on which nothing may be claimed."""

    case: str
    records: list[Record]


@dataclass
class AnswerKey:
    overcharges: list[Overcharge] = field(default_factory=list)
    look_alikes: list[LookAlike] = field(default_factory=list)
    # The rows expected in any other mart, by its name.
    findings: dict[str, list[dict[str, object]]] = field(default_factory=dict)

    def overcharge(
        self, case: str, on: Record | Invoice, error_type: str, amount: Decimal, claim_status: str = "claimable"
    ) -> None:
        if amount <= 0:
            raise ValueError(f"{case}: {amount} is no overcharge")
        record, invoice = (on, None) if isinstance(on, Record) else (None, on)
        self.overcharges.append(Overcharge(case, on.vendor, error_type, amount, claim_status, record, invoice))

    def look_alike(self, case: str, records: Iterable[Record]) -> None:
        self.look_alikes.append(LookAlike(case, list(records)))

    def finding(self, mart: str, **row: object) -> None:
        self.findings.setdefault(mart, []).append(row)

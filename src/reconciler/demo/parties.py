"""The operator's accounts and switches, its vendors, and their calls, CDRs and invoices."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from reconciler.demo.layouts import Layout
from reconciler.demo.pricing import Deck, Increments

# Throughout, a number is its E.164 digits and a time is in UTC. `extra` holds further columns under their
# field names, `terms` and `feed` further keys for reconciler.yml.


@dataclass(eq=False)
class Switch:
    name: str
    hours_per_file: int
    layout: Layout
    lost_files: list[datetime] = field(default_factory=list)  # when each begins

    def file_start(self, at: datetime) -> datetime:
        return at.replace(hour=at.hour - at.hour % self.hours_per_file, minute=0, second=0, microsecond=0)


@dataclass(eq=False)
class Account:
    name: str
    switch: Switch
    numbers: list[str]


@dataclass(eq=False)
class Vendor:
    name: str
    layout: Layout
    increments: Increments
    decimals: int
    rounding: str
    currency: str = "USD"
    timezone: str = "UTC"
    terms: dict[str, object] = field(default_factory=dict)
    decks: list[Deck] = field(default_factory=list)
    # The operator is told none of what follows.
    clock_error_s: int = 0
    lists_unanswered: bool = False
    resent_days: list[date] = field(default_factory=list)
    overlapping_days: list[date] = field(default_factory=list)

    def day_of(self, at: datetime) -> date:
        return at.astimezone(ZoneInfo(self.timezone)).date()

    def deck_at(self, at: datetime) -> Deck:
        day = self.day_of(at)
        return max((deck for deck in self.decks if deck.effective_from <= day), key=lambda deck: deck.effective_from)


@dataclass(eq=False)
class Call:
    """A call as it really happened."""

    call_id: str
    vendor: Vendor
    account: Account
    caller: str
    callee: str
    initiated_at: datetime
    ring_s: int
    talk_s: int
    status: str  # answered, no_answer, busy or failed
    direction: str | None = None  # outbound, unless it says inbound
    lrn: str | None = None
    extra: dict[str, str] = field(default_factory=dict)

    @property
    def connected_at(self) -> datetime:
        return self.initiated_at + timedelta(seconds=self.ring_s)

    @property
    def ended_at(self) -> datetime:
        return self.connected_at + timedelta(seconds=self.talk_s)

    @property
    def is_logged(self) -> bool:
        switch = self.account.switch
        return switch.file_start(self.initiated_at) not in switch.lost_files


@dataclass(eq=False)
class Record:
    """A CDR: the call as its vendor states it."""

    vendor: Vendor
    call: Call
    caller: str | None
    callee: str
    connected_at: datetime  # by the vendor's clock
    billed_seconds: int
    charge: Decimal
    record_id: str = ""  # given in the vendor's own order when the world is closed
    lrn: str | None = None
    extra: dict[str, str] = field(default_factory=dict)


@dataclass
class InvoiceLine:
    line_type: str
    description: str
    amount: Decimal
    number: str | None = None
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Invoice:
    """Its usage line is added when the world is closed: the period's records, plus `padding`."""

    vendor: Vendor
    invoice_id: str
    period_start: date
    period_end: date
    issued_on: date
    lines: list[InvoiceLine] = field(default_factory=list)
    padding: Decimal = Decimal(0)
    is_totalled: bool = False  # a plant has written its usage lines


@dataclass
class HeldNumber:
    """A row of the operator's inventory."""

    number: str
    vendor: Vendor
    account: Account | None
    held_from: date
    held_until: date | None = None
    monthly_rent: Decimal | None = None

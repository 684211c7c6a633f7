"""Everything that happens in the demo, and the means to add to it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from random import Random
from typing import Any

from reconciler.demo import places, pricing
from reconciler.demo.answer_key import AnswerKey
from reconciler.demo.calendar import INVOICE_DELAY, Calendar
from reconciler.demo.parties import Account, Call, HeldNumber, Invoice, InvoiceLine, Record, Switch, Vendor


def utc(day: date, hours: float = 0) -> datetime:
    return datetime.combine(day, time(), UTC) + timedelta(seconds=round(hours * 3600))


@dataclass
class World:
    random: Random
    calendar: Calendar
    switches: dict[str, Switch]
    accounts: dict[str, Account]
    vendors: dict[str, Vendor]
    invoices: list[Invoice] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    inventory: list[HeldNumber] = field(default_factory=list)
    # For whatever the writers do not know: feeds for reconciler.yml, and files by their path in the workspace.
    extra_feeds: dict[str, dict[str, object]] = field(default_factory=dict)
    extra_files: dict[str, bytes] = field(default_factory=dict)
    key: AnswerKey = field(default_factory=AnswerKey)
    _spares_taken: Counter[str] = field(default_factory=Counter)

    def moment(self, day: date | None = None) -> datetime:
        """A time in US office hours, by default on a day that our logs cover."""
        return utc(day or self.random.choice(self.calendar.clear_days), self.random.uniform(14, 21))

    def spare_number(self, where: str | None = None) -> str:
        """A number in no other call, so that one case cannot disturb another.

        `where` is a US area code, or a destination in `places.ABROAD`.
        """
        where = where or self.random.choice(list(places.BUSY_AREAS))
        taken = self._spares_taken[where]
        self._spares_taken[where] += 1
        if where.isdigit():
            return places.us_number(where, places.FIRST_SPARE_LINE + taken)
        [start] = [place.fictional_range for place in places.ABROAD if place.destination == where]
        return f"{start}{places.FIRST_SPARE_ABROAD + taken}"

    def imagine_call(
        self,
        vendor: Vendor,
        *,
        talk_s: int,
        at: datetime | None = None,
        ring_s: int | None = None,
        status: str | None = None,
        account: Account | None = None,
        caller: str | None = None,
        callee: str | None = None,
    ) -> Call:
        """A call that no switch of ours has seen. What is left out is drawn at random."""
        account = account or self.random.choice(list(self.accounts.values()))
        return Call(
            call_id=f"{self.random.getrandbits(64):016x}",
            vendor=vendor,
            account=account,
            caller=caller or self.random.choice(account.numbers),
            callee=callee or self.spare_number(),
            initiated_at=at or self.moment(),
            ring_s=self.random.randint(4, 14) if ring_s is None else ring_s,
            talk_s=talk_s,
            status=status or ("answered" if talk_s else "no_answer"),
        )

    def place_call(self, vendor: Vendor, **facts: Any) -> Call:
        """As `imagine_call`, but the call is in our own log, not yet billed. With no talk time it is unanswered."""
        call = self.imagine_call(vendor, **facts)
        self.calls.append(call)
        return call

    def quote(
        self,
        call: Call,
        *,
        talk_s: int | None = None,
        increments: pricing.Increments | None = None,
        per_minute: Decimal | None = None,
        connect_fee: Decimal | None = None,
        decimals: int | None = None,
        rounding: str | None = None,
    ) -> Record:
        """The record that an honest vendor would write, but for the departures given."""
        vendor = call.vendor
        stamp = call.connected_at + timedelta(seconds=vendor.clock_error_s)
        rated_number = call.lrn or call.callee
        rate = vendor.deck_at(stamp).rate_for(rated_number)
        seconds = pricing.billable_seconds(call.talk_s if talk_s is None else talk_s, increments or vendor.increments)
        charge = pricing.charge(
            seconds,
            rate.per_minute(places.jurisdiction(call.caller, rated_number)) if per_minute is None else per_minute,
            (rate.connect_fee or Decimal(0)) if connect_fee is None else connect_fee,
            vendor.decimals if decimals is None else decimals,
            rounding or vendor.rounding,
        )
        return Record(vendor, call, call.caller, call.callee, stamp, seconds, charge, lrn=call.lrn)

    def send(self, record: Record) -> Record:
        """Puts a record in its vendor's files and on its invoice."""
        self.records.append(record)
        return record

    def bill(self, call: Call) -> Record:
        """Bills a call honestly."""
        return self.send(self.quote(call))

    def overbill(self, case: str, error_type: str, record: Record, claim_status: str = "claimable") -> Record:
        """Sends a record of a real call, and enters its excess over the honest charge in the answer key."""
        self.key.overcharge(case, record, error_type, record.charge - self.quote(record.call).charge, claim_status)
        return self.send(record)

    def add_invoice(self, vendor: Vendor, days: list[date], label: str = "%Y-%m", is_totalled: bool = False) -> Invoice:
        """An empty invoice for these days. `label` writes the first day into its id."""
        invoice_id = f"{vendor.name.upper()}-{days[0]:{label}}"
        invoice = Invoice(vendor, invoice_id, days[0], days[-1], days[-1] + INVOICE_DELAY, is_totalled=is_totalled)
        self.invoices.append(invoice)
        return invoice

    def add_monthly_invoices(self, vendor: Vendor) -> None:
        for _, days in groupby(self.calendar.days, key=lambda day: day.month):
            self.add_invoice(vendor, list(days))

    def invoice(self, vendor: Vendor, day: date) -> Invoice:
        [found] = [i for i in self.invoices if i.vendor is vendor and i.period_start <= day <= i.period_end]
        return found

    def invoice_of(self, record: Record) -> Invoice:
        """The invoice that a record names, or else that of its day."""
        named = [invoice for invoice in self.invoices if invoice.invoice_id == record.extra.get("invoice_id")]
        return named[0] if named else self.invoice(record.vendor, record.vendor.day_of(record.connected_at))

    def close(self) -> None:
        """Does what has to wait for the last plant: numbers the records, and totals the invoices."""
        self.calls.sort(key=lambda call: call.ended_at)
        self.records.sort(key=lambda record: record.connected_at)
        usage = dict.fromkeys(self.invoices, Decimal(0))
        written: Counter[Vendor] = Counter()
        for record in self.records:
            vendor = record.vendor
            written[vendor] += 1
            record.record_id = record.record_id or f"{vendor.name[0].upper()}{700_000 + written[vendor]}"
            usage[self.invoice_of(record)] += record.charge
            if record.charge > 0 and not record.call.is_logged and not self._is_in_key(record):
                # The call was real, but with its log lost nobody can tell it from a phantom.
                self.key.overcharge("call in a lost log file", record, "phantom_call", record.charge, "held")
        for invoice, total in usage.items():
            if invoice.is_totalled:
                continue
            amount = total.quantize(Decimal("0.01"), ROUND_HALF_UP) + invoice.padding
            invoice.lines.insert(0, InvoiceLine("usage", "Voice termination", amount))
            if invoice.padding:
                self.key.overcharge("padded invoice", invoice, "invoice_exceeds_cdrs", amount - total)

    def _is_in_key(self, record: Record) -> bool:
        return any(overcharge.record is record for overcharge in self.key.overcharges)

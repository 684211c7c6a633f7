"""One simulated vendor: the calls that really happened, its billing of them, and the files of both sides."""

import itertools
import math
import random
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP
from decimal import Decimal as D
from zoneinfo import ZoneInfo

from reconciler.demo import pricing
from reconciler.demo.layouts import Layout

MONDAY = date(2026, 10, 5)
AREAS = ["212", "718", "201", "305", "312", "415", "617", "702"]
RATES = {
    "1": D("0.0120"),
    "1212": D("0.0070"),
    "1718": D("0.0080"),
    "1305": D("0.0095"),
    "1415": D("0.0105"),
    "44": D("0.0150"),
    "447": D("0.0450"),
    "91": D("0.0250"),
    "41": D("0.0300"),
    "52": D("0.0200"),
}
DESKS = [f"+1212555{n:04}" for n in range(100, 140)]
MAIN_NUMBER, TOLL_FREE = "+12015550100", "+18005550100"
LAYOUT = Layout(line_end="\r\n", write_number=str)
SITUATIONS = {}


def situation(kind):
    def register(function):
        SITUATIONS[function.__name__] = kind, function
        return function

    return register


def seconds(count):
    return timedelta(seconds=count)


def stamp(time, zone="UTC"):
    return time.astimezone(ZoneInfo(zone)).strftime("%Y-%m-%d %H:%M:%S")


def rounded(amount, places=2, how=ROUND_HALF_UP):
    return D(amount).quantize(D(1).scaleb(-places), how)


def total(records):
    return sum((record.charge for record in records), D(0))


@dataclass
class Call:
    """What really happened. `talk` is 0 if nobody answered."""

    id: str
    start: datetime
    ring: float
    talk: float
    caller: str
    callee: str
    status: str = "ANSWERED"
    direction: str = "outbound"

    @property
    def answer(self):
        return self.start + seconds(self.ring)

    @property
    def end(self):
        return self.answer + seconds(self.talk)


@dataclass
class Record:
    """What the vendor writes about a call."""

    id: str
    call: Call
    at: datetime
    caller: str
    callee: str
    duration: int
    billed: int
    charge: D


class Case:
    """One vendor and its files. Left alone: a week of office calls, 6/6, daily files in UTC, and a true invoice."""

    def __init__(self, name, seed, out):
        self.name, self.out, self.random = name, out, random.Random(f"{seed} {name}")
        self.terms = {"increments": "6/6", "decimals": 4, "rounding": "up"}
        self.rates, self.feeds, self.vendors = dict(RATES), {}, {name: self.terms}
        self.first_day, self.days, self.zone = MONDAY, 7, "UTC"
        self.spend = self.overcharged = D(0)
        self.confirms = ["prices", "logs"]  # what is true, for a planted vendor's confirmed twin
        self.ids = 0

    # The world

    def new_id(self, letter):
        self.ids += 1
        return f"{letter}{self.ids:07}"

    def time(self, day, hour):
        midnight = datetime.combine(self.first_day + timedelta(day), datetime.min.time(), ZoneInfo(self.zone))
        return midnight.astimezone(UTC) + timedelta(hours=hour)

    def number(self):
        draw = self.random.randrange
        if self.random.random() < 0.08:
            return self.random.choice(["+442079", "+447400", "+919810", "+525512"]) + f"{draw(10**6):06}"
        return f"+1{self.random.choice(AREAS)}{draw(220, 550)}{draw(10**4):04}"

    def call(self, start, answered=0.72, mean_talk=180, **facts):
        talk = min(0.5 + self.random.lognormvariate(math.log(mean_talk) - 0.72, 1.2), 7000)
        call = Call(self.new_id("c"), start, self.random.uniform(2, 22), talk, self.random.choice(DESKS), self.number())
        if self.random.random() > answered:
            call = replace(call, talk=0, status=self.random.choice(["NO ANSWER", "NO ANSWER", "BUSY"]))
        return replace(call, **facts)

    def traffic(self, a_day=150, hours=(8, 19), days=None, **how):
        """Calls through the day. A fifth go to 30 regular contacts, and a third of the failed ones are redialled."""
        contacts, calls = [self.number() for _ in range(30)], []
        for day in range(self.days) if days is None else days:
            for _ in range(a_day):
                call = self.call(self.time(day, self.random.uniform(*hours)), **how)
                if "callee" not in how and self.random.random() < 0.2:
                    call.callee = self.random.choice(contacts)
                calls.append(call)
                if not call.talk and self.random.random() < 0.33:
                    again = call.end + seconds(self.random.uniform(5, 90))
                    calls.append(self.call(again, **how | {"caller": call.caller, "callee": call.callee}))
        return sorted((call for call in calls if call.start < self.time(self.days, 0)), key=lambda call: call.start)

    def some(self, items, share):
        return self.random.sample(items, round(len(items) * share))

    # The vendor's billing

    def prefix(self, number):
        return max((prefix for prefix in self.rates if number[1:].startswith(prefix)), key=len, default="1")

    def rate(self, number):
        return self.rates[self.prefix(number)]

    def price(self, rate, billed):
        return pricing.charge(billed, rate, D(0), self.terms["decimals"], self.terms["rounding"])

    def record(self, call, extra=0.0, rate=None):
        duration = math.ceil(call.talk + extra)
        billed = pricing.billable_seconds(duration, tuple(map(int, self.terms["increments"].split("/"))))
        charge = self.price(self.rate(call.callee) if rate is None else rate, billed)
        return Record(self.new_id("R"), call, call.answer, call.caller, call.callee, duration, billed, charge)

    def bill(self, calls, **how):
        return [self.record(call, **how) for call in calls if call.talk]

    def overcharge(self, records, faults=("rate", "padding", "phantom", "duplicate")):
        """Each fault touches 4% of the records: a rate 50% higher, 30 s more, a made-up call, a call billed twice."""
        due, pool = total(records), self.random.sample(records, len(records))
        for fault in faults:
            for record in [pool.pop() for _ in range(max(len(records) // 25, 1))]:
                if fault == "rate":
                    record.charge = self.price(self.rate(record.call.callee) * D("1.5"), record.billed)
                elif fault == "padding":
                    longer = self.record(record.call, extra=30)
                    record.duration, record.billed, record.charge = longer.duration, longer.billed, longer.charge
                elif fault == "phantom":
                    records.append(self.record(self.call(record.call.start, answered=1)))
                else:
                    records.append(replace(record, id=self.new_id("R")))
        self.overcharged += total(records) - due
        return records

    # The files

    def write(self, file, rows, header=None):
        path = self.out / "inbox" / self.name / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(LAYOUT.write(header or list(rows[0]), rows))

    def feed(self, stem, kind, **keys):
        keys = {"kind": kind, "vendor": self.name, "files": f"{self.name}/{stem}_*"} | keys
        self.feeds[f"{self.name}_{stem}"] = {key: value for key, value in keys.items() if value is not None}

    def write_daily(self, stem, timed_rows, without):
        files = {self.first_day + timedelta(day): [] for day in range(self.days)}
        for time, row in sorted(timed_rows, key=lambda pair: pair[0]):
            kept = {name: value for name, value in row.items() if name not in without}
            files.setdefault(time.astimezone(ZoneInfo(self.zone)).date(), []).append(kept)
        for day, rows in files.items():
            self.write(f"{stem}_{day:%Y%m%d}.csv", rows, list(kept))

    def log(self, calls, edit=None, without=(), filed_by="start", runs_on=True, **keys):
        """Our switch cuts talk time down to whole seconds, as Asterisk and FreeSWITCH do.

        With `runs_on` the log has an unanswered call on the day before and the day after, so that nothing is held
        merely for being near its first or last file.
        """
        if runs_on:
            calls = calls + [self.call(self.time(day, 12), answered=0) for day in (-1, self.days)]

        def row(call):
            cells = {
                "call_id": call.id,
                "initiated_at": stamp(call.start, self.zone),
                "answered_at": stamp(call.answer, self.zone) if call.talk else "",
                "ended_at": stamp(call.end, self.zone),
                "caller": call.caller,
                "callee": call.callee,
                "duration_seconds": int(call.talk),
                "status": call.status,
                "direction": call.direction,
                "account": self.name,
            }
            return cells | (edit(call) if edit else {})

        self.write_daily("log", [(getattr(call, filed_by), row(call)) for call in calls], without)
        self.feed("log", "call_log", **{"every": "1d", "timezone": self.zone} | keys)

    def cdr_row(self, record):
        return {
            "record_id": record.id,
            "connected_at": stamp(record.at, self.zone),
            "caller": record.caller,
            "callee": record.callee,
            "duration_seconds": record.duration,
            "billed_seconds": record.billed,
            "charge": record.charge,
        }

    def cdrs(self, records, edit=None, without=(), **keys):
        rows = [(record.at, self.cdr_row(record) | (edit(record) if edit else {})) for record in records]
        self.write_daily("cdr", rows, without)
        self.feed("cdr", "vendor_cdr", **{"timezone": self.zone} | keys)

    def deck_rows(self, times=1, **cells):
        return [
            {"prefix": prefix, "rate": f"{rate * times:.10f}".rstrip("0"), "effective_from": "2026-01-01"} | cells
            for prefix, rate in self.rates.items()
        ]

    def deck(self, rows=None, **keys):
        self.write("deck_2026.csv", rows or self.deck_rows())
        self.feed("deck", "rate_deck", **keys)

    def invoice(self, lines, number=1, period=None):
        """`lines` is the usage amount, or (line_type, description, amount) rows."""
        lines = [("usage", "Calls", rounded(lines))] if isinstance(lines, D) else lines
        first, last = (self.first_day + timedelta(day) for day in period or (0, self.days - 1))
        self.write(
            f"invoice_{number}.csv",
            [
                {
                    "invoice_id": f"{self.name}-{number}",
                    "issued_on": last + timedelta(3),
                    "period_start": first,
                    "period_end": last,
                    "line_type": line_type,
                    "description": description,
                    "amount": amount,
                }
                for line_type, description, amount in lines
            ],
        )
        self.feed("invoice", "invoice")

    def finish(self, calls, records=None):
        """Writes, in the ordinary way, each file that the situation has not written itself."""
        records = self.bill(calls) if records is None else records
        self.spend = self.spend or total(records)
        last = max(record.at for record in records).astimezone(ZoneInfo(self.zone)).date()
        period = 0, max(self.days - 1, (last - self.first_day).days)
        for stem, write in {
            "log": lambda: self.log(calls),
            "cdr": lambda: self.cdrs(records),
            "deck": self.deck,
            "invoice": lambda: self.invoice(total(records), period=period),
        }.items():
            if f"{self.name}_{stem}" not in self.feeds:
                write()


def in_parts(call, cuts):
    """The call as a switch writes it that closes a record at each of these times."""
    edges = [call.answer, *(cut for cut in cuts if call.answer + seconds(1) < cut < call.end - seconds(1)), call.end]
    return [
        replace(
            call, start=begin if part else call.start, ring=0 if part else call.ring, talk=(end - begin).total_seconds()
        )
        for part, (begin, end) in enumerate(itertools.pairwise(edges))
    ]


def with_conferences(case):
    """Office calls, and two conference calls of 40 to 100 minutes a day."""
    long = [
        case.call(case.time(day, hour), answered=1, talk=case.random.uniform(2400, 6000))
        for day in range(case.days)
        for hour in (10, 15)
    ]
    return case.traffic() + long


def answered(calls, longer_than=0):
    return [call for call in calls if call.talk > longer_than]


def home_number(case):
    while not (number := case.number()).startswith("+1"):
        pass
    return number

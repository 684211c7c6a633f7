"""Vendor-days, the unit of incremental work, and the phases that are built by them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple

from reconciler.records import TARIFF_KINDS

# `tariffs` is built by vendor alone. Each vendor has one day in it, which stands for all time.
ALL_TIME = date(1970, 1, 1)
DAILY_PHASES = ("tariffs", "clean", "clock", "match", "summarise", "diagnose")
# How far a day's window reaches at most, unless a long call touches it.
REACH_DAYS = 2
EDGE_SHARE = 0.1


class VendorDay(NamedTuple):
    """The day is UTC. Calls that no known vendor carried have an empty vendor."""

    vendor: str
    day: date

    @property
    def key(self) -> str:
        return f"{self.day}/{self.vendor}"

    @staticmethod
    @cache
    def of(key: str) -> "VendorDay":
        day, vendor = key.split("/", 1)
        return VendorDay(vendor, date.fromisoformat(day))


class Window(NamedTuple):
    """The UTC times, both included, whose rows a vendor-day may read in a phase."""

    first_at: datetime
    last_at: datetime

    @classmethod
    def around(cls, day: date, margin: int) -> "Window":
        return cls(
            datetime.combine(day - timedelta(margin), time.min), datetime.combine(day + timedelta(margin), time.max)
        )

    def dates(self) -> list[date]:
        first, last = self.first_at.date(), self.last_at.date()
        return [first + timedelta(step) for step in range((last - first).days + 1)]


EVER = Window(datetime.min, datetime.max)


def batch_days(ledger: sqlite3.Connection) -> list[tuple[VendorDay, sqlite3.Row]]:
    """Each of a batch's vendor-days, with the batch and its `records` and `partial_records` of that day."""
    query = """
        select d.day || '/' || coalesce(d.vendor, '') as key, d.records, d.partial_records, b.*
        from batch_days as d join batches as b using (batch_id)
        where b.status = 'loaded' order by batch_id"""
    return [(VendorDay.of(row["key"]), row) for row in ledger.execute(query)]


def day_sizes(ledger: sqlite3.Connection, *, of_usage: bool = False) -> Counter[VendorDay]:
    """In calls and records, or else in rows of usage logs."""
    sizes: Counter[VendorDay] = Counter()
    for day, batch in batch_days(ledger):
        if (batch["kind"] == "usage_log") == of_usage:
            sizes[day] += batch["records"]
    return sizes


def tariff_batches(ledger: sqlite3.Connection, vendors: Iterable[str]) -> dict[VendorDay, list[sqlite3.Row]]:
    """A file whose rows name their own vendors may have rows of any."""
    loaded = ledger.execute("select * from batches where status = 'loaded' order by batch_id")
    batches = [batch for batch in loaded if batch["kind"] in TARIFF_KINDS]
    return {
        VendorDay(vendor, ALL_TIME): [b for b in batches if b["states_vendors"] or b["vendor"] in (vendor, None)]
        for vendor in vendors
    }


def tariff_sizes(ledger: sqlite3.Connection, vendors: Iterable[str]) -> Counter[VendorDay]:
    found = tariff_batches(ledger, vendors)
    return Counter({day: sum(batch["records_read"] for batch in batches) for day, batches in found.items()})


def in_groups(
    ordered: Iterable[VendorDay],
    sizes: Counter[VendorDay],
    most_records: int,
    together: Callable[[VendorDay], object] = lambda day: day,
) -> list[list[VendorDay]]:
    """Days for which `together` is equal are never parted. If they are too big for a group, they are a group alone."""
    units: dict[object, list[VendorDay]] = defaultdict(list)
    for day in ordered:
        units[together(day)].append(day)
    groups: list[list[VendorDay]] = []
    room = 0
    for unit in units.values():
        size = sum(sizes[day] for day in unit)
        if not groups or size > room:
            groups.append([])
            room = most_records
        groups[-1] += unit
        room -= size
    return groups


def main_day(sizes: Counter[VendorDay], day: VendorDay) -> VendorDay:
    """The much larger day beside `day`, if `day` has only the few records that crossed midnight. Else `day` itself."""
    beside = max((VendorDay(day.vendor, day.day + timedelta(step)) for step in (-1, 1)), key=sizes.__getitem__)
    return beside if sizes[day] < sizes[beside] * EDGE_SHARE else day


def by_date(days: Iterable[VendorDay]) -> list[VendorDay]:
    return sorted(days, key=lambda day: (day.day, day.vendor))

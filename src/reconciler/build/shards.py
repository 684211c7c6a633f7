"""Cuts a phase's days into shards that each fit in memory, and can be built anywhere."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from reconciler.build.days import VendorDay, Window, by_date, in_groups, main_day
from reconciler.build.manifest import Columns, Part
from reconciler.build.partitions import PART_RECORDS, new_parts
from reconciler.build.plan import Plan
from reconciler.build.resources import records_per_build

# Diagnosis reads only the overcharges, but each takes many times the memory of a call that is being matched.
DIAGNOSED_SHARE = 0.25


class Piece(NamedTuple):
    """One of `of` shares of a vendor-day's called numbers: see macros/build/pieces.sql."""

    number: int
    of: int


@dataclass(frozen=True)
class Shard:
    phase: str
    parts: list[Part]  # which get their files as it is built
    days: set[str]
    nearby: set[str]
    window: Window
    piece: Piece | None = None

    @classmethod
    def of(cls, plan: Plan, phase: str, days: Collection[VendorDay], parts: list[Part] | None = None) -> "Shard":
        nearby = {day.key for day in plan.nearby(phase, days)}
        parts = parts or new_parts(days, plan.sizes_in(phase))
        return cls(phase, parts, {day.key for day in days}, nearby, plan.window_of(phase, days))


class Built(NamedTuple):
    parts: list[Part]
    columns: dict[str, Columns]


def cut(plan: Plan, phase: str, days: Collection[VendorDay], most_records: int) -> list[Shard]:
    sizes = plan.sizes_in(phase)
    if not days:
        return [Shard.of(plan, phase, days)]
    if phase == "clean":  # a raw file holds one day of all vendors
        return [Shard.of(plan, phase, group) for group in in_groups(by_date(days), sizes, most_records)]
    if phase == "diagnose":  # a vendor's days that share a window are judged together
        most_records = int(records_per_build() * DIAGNOSED_SHARE)
        groups = in_groups(sorted(days), sizes, most_records, lambda day: (day.vendor, plan.window_of(phase, [day])))
        return [Shard.of(plan, phase, group) for group in groups]
    # To match the edge of a day alone would repeat hours of that day's work.
    groups = in_groups(sorted(days), sizes, min(most_records, PART_RECORDS), partial(main_day, sizes))
    return [Shard.of(plan, phase, group, [Part([day.key for day in by_date(group)])]) for group in groups]


def pieces(plan: Plan, shard: Shard, most_records: int) -> list[Shard]:
    """Empty if the shard fits. Only matching holds a whole day in memory."""
    count = -(-sum(plan.sizes[VendorDay.of(day)] for day in shard.days) // most_records)
    if shard.phase != "match" or count < 2:
        return []
    return [
        replace(shard, parts=[Part(part.days) for part in shard.parts], piece=Piece(number, count))
        for number in range(count)
    ]


def gathered(built_pieces: Iterable[Built]) -> Built:
    whole, *others = built_pieces
    for other in others:
        for part, more in zip(whole.parts, other.parts, strict=True):
            for model, paths in more.files.items():
                part.files[model] += paths
    return whole

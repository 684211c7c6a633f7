"""Cuts a phase's days into shards that each fit in memory, and can be built anywhere."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from reconciler.build.days import VendorDay, Window, by_date, in_groups, main_day
from reconciler.build.manifest import Columns, Part
from reconciler.build.partitions import new_parts
from reconciler.build.plan import Plan
from reconciler.build.resources import records_per_build

# Smaller shards spend their time on planning the SQL, and larger ones on their hash tables.
QUICKEST_RECORDS = 4_000_000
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
    def of(cls, plan: Plan, phase: str, days: Collection[VendorDay]) -> "Shard":
        nearby, sizes = {day.key for day in plan.nearby(phase, days)}, plan.sizes_in(phase)
        # A day's few records after midnight share its file, since the next day's run rebuilds both. In `clean` that
        # run rebuilds only the new day, so there they are kept apart.
        parts = new_parts(days, sizes) if phase == "clean" else new_parts(days, sizes, partial(main_day, sizes))
        return cls(phase, parts, {day.key for day in days}, nearby, plan.window_of(phase, days))


class Built(NamedTuple):
    parts: list[Part]
    columns: dict[str, Columns]


def cut(plan: Plan, phase: str, days: Collection[VendorDay], most_records: int) -> list[Shard]:
    sizes = plan.sizes_in(phase)
    if phase == "clean":  # a raw file holds one day of all vendors
        groups = in_groups(by_date(days), sizes, most_records)
    elif phase == "diagnose":  # a vendor's days that share a window are judged together
        most_records = int(records_per_build() * DIAGNOSED_SHARE)
        groups = in_groups(sorted(days), sizes, most_records, lambda day: (day.vendor, plan.window_of(phase, [day])))
    else:  # where a vendor's days are parted, the hours around that midnight are matched twice
        groups = in_groups(sorted(days), sizes, min(most_records, QUICKEST_RECORDS), partial(main_day, sizes))
    return [Shard.of(plan, phase, group) for group in groups or [[]]]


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

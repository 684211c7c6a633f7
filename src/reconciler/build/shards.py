"""Cuts a phase's days into shards that each fit in memory, and can be built anywhere."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from reconciler.build.days import VendorDay, Window, by_date, in_groups
from reconciler.build.manifest import Columns, Part
from reconciler.build.partitions import PART_RECORDS, new_parts
from reconciler.build.plan import Plan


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
        nearby = {day.key for day in plan.nearby(phase, days)}
        return cls(
            phase, new_parts(days, plan.sizes_in(phase)), {day.key for day in days}, nearby, plan.window_of(phase, days)
        )


class Built(NamedTuple):
    parts: list[Part]
    columns: dict[str, Columns]


def cut(plan: Plan, phase: str, days: Collection[VendorDay], most_records: int) -> list[Shard]:
    """Cleaning reads raw files that hold one day of all vendors. Matching reads one vendor's days side by side."""
    if phase == "diagnose" or not days:  # diagnosis reads only the overcharges, and whole cycles of them together
        return [Shard.of(plan, phase, days)]
    if phase == "clean":
        groups = in_groups(by_date(days), plan.sizes_in(phase), most_records)
    else:
        groups = in_groups(sorted(days), plan.sizes_in(phase), min(most_records, PART_RECORDS))
    return [Shard.of(plan, phase, group) for group in groups]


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

"""Cuts a build that is too big for one process into shards, each a few vendor-days of one stage."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reconciler.build.manifest import Files, VendorDay


class Piece(NamedTuple):
    """One of `of` shares of a vendor-day's called numbers. Calls to different numbers never compete for a record."""

    number: int
    of: int


WHOLE = Piece(0, 1)
NO_CALLS = Piece(-1, 1)


@dataclass(frozen=True)
class Shard:
    stage: str
    days: tuple[VendorDay, ...]
    piece: Piece = WHOLE
    adopted: Files = field(default_factory=dict)  # what the pieces of these days wrote

    @property
    def selection(self) -> str:
        """The models to run. Whatever sums up a whole day waits for the shard that gathers its pieces."""
        return "+tag:by_number" if self.piece.of > 1 else f"+config.meta.stage:{self.stage}"

    def gathering(self, pieces: list[Files]) -> "Shard":
        adopted: Files = {}
        for files in pieces:
            for model, days in files.items():
                for day, paths in days.items():
                    adopted.setdefault(model, {}).setdefault(day, []).extend(paths)
        return replace(self, piece=NO_CALLS, adopted=adopted)


def cut(stage: str, days: set[VendorDay], sizes: Counter[VendorDay], most_records: int) -> list[Shard]:
    """Cleaning reads raw files that hold one day of all vendors. Reconciling reads one vendor's days side by side."""
    ordered = sorted(days, key=lambda day: (day.day, day.vendor)) if stage == "clean" else sorted(days)
    groups: list[list[VendorDay]] = []
    room = 0
    for day in ordered:
        if not groups or sizes[day] > room:
            groups.append([])
            room = most_records
        groups[-1].append(day)
        room -= sizes[day]
    return [Shard(stage, tuple(group)) for group in groups]


def pieces(shard: Shard, sizes: Counter[VendorDay], most_records: int) -> list[Shard]:
    """Empty if the shard fits. Cleaning streams, so it always does."""
    count = -(-sum(sizes[day] for day in shard.days) // most_records)
    if shard.stage == "clean" or count < 2:
        return []
    return [replace(shard, piece=Piece(number, count)) for number in range(count)]

"""One look at one place, in a thread of its own, and what it brings back for the ledger."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from reconciler.ingest.collect.slow_places import ADVICE, Slowness
from reconciler.ingest.collect.sources import SlowPlaceError, SourceError
from reconciler.ledger.questions import Question
from reconciler.text import escaped


class Problem(NamedTuple):
    feed: str | None
    file: str | None
    problem: str
    needs_a_person: bool


@dataclass(frozen=True)
class Arrival:
    feed: str
    location: str
    file: str
    stamp: str
    sha256: str
    size: int
    copy: Path | None  # None where only the stamp has changed
    started_at: str
    finished_at: str


class Visit(ABC):
    def __init__(self, location: str, feeds: Iterable[str], was_slow: Slowness | None) -> None:
        self.location, self.feeds = location, tuple(feeds)
        self.is_skipped = bool(was_slow and was_slow.is_resting)
        self._was_slow = was_slow
        self.problems: list[Problem] = []
        self.arrivals: list[Arrival] = []
        self.outdated: dict[int, str] = {}  # batches that no longer count, and why
        self.questions: list[Question] = []
        self.slowness: Slowness | None = None

    def make(self, progress: Callable[[str], None]) -> None:
        if self._was_slow and self.is_skipped:
            return self._report_place(SourceError(self._was_slow.problem))
        try:
            self._look(progress)
        except SourceError as error:
            self._report_place(error)

    @abstractmethod
    def _look(self, progress: Callable[[str], None]) -> None: ...

    def _report_place(self, error: SourceError, file: str | None = None) -> None:
        why = str(error)
        if isinstance(error, SlowPlaceError):
            why += f", while fetching {file}. {ADVICE}" if file else f". {ADVICE}"
            self.slowness = Slowness(escaped(why), file and escaped(file))
        problem = escaped(f"cannot collect from {self.location}: {why}")
        self.problems += [Problem(feed, None, problem, True) for feed in self.feeds]

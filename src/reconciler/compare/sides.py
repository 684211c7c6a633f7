"""Finds each side's files and how to read them, using what the other side shows where a file alone is unclear."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from reconciler.compare.layouts import Layout
from reconciler.compare.request import SideRequest
from reconciler.errors import ReconcilerError, UsageError
from reconciler.ingest.recognise.feed import EMPTY
from reconciler.ingest.recognise.folder import groups_in
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.records import Kind
from reconciler.settings.file_names import is_ignored
from reconciler.settings.reading import CALL_KINDS, FIELDS
from reconciler.text import escaped

_CDR_ONLY = set(FIELDS["vendor_cdr"]) - set(FIELDS["call_log"])
_LOG_ONLY = set(FIELDS["call_log"]) - set(FIELDS["vendor_cdr"])


@dataclass(frozen=True)
class Side:
    request: SideRequest
    layouts: list[Layout]
    skipped: list[str] = field(default_factory=list)  # a sentence for each file that holds no calls

    @property
    def name(self) -> str:
        return self.request.name

    @property
    def sample(self) -> list[dict[str, object]]:
        return [row for layout in self.layouts for row in layout.trial.rows]

    @property
    def times(self) -> list[datetime]:
        found = (row.get("connected_at") or row.get("initiated_at") for row in self.sample)
        return sorted(time for time in found if isinstance(time, datetime))

    def numbers(self, *parties: str) -> list[str]:
        return sorted({re.sub(r"\D", "", str(row[party])) for row in self.sample for party in parties})

    def with_usual(self, key: str, value: object) -> "Side":
        """What the files or the user state stands."""
        layouts = [each if not value or key in each.keys else each.with_keys(**{key: value}) for each in self.layouts]
        return replace(self, layouts=layouts)


def read_sides(ours: SideRequest, theirs: SideRequest) -> tuple[Side, Side]:
    """The side that the matcher takes as the log, and then the side that it takes as the CDRs.

    The files decide which is which, so swapping them in the command gives the same pairs.
    """
    sides = _with_date_orders([_recognised(ours), _recognised(theirs)])
    cdrs, log = sorted(sides, key=_likeness_to_a_log)
    if any(layout.is_a_log for layout in cdrs.layouts):
        log, cdrs = _with_date_orders([log, _recognised(cdrs.request, "vendor_cdr")])
    return log, cdrs


def _files(path: Path) -> dict[str, Path]:
    if path.is_file():
        return {escaped(path.name): path}
    if not path.is_dir():
        raise UsageError(f"There is no file or folder {path}.")
    found = {file.relative_to(path): file for file in path.rglob("*") if file.is_file()}
    return {escaped(name.as_posix()): file for name, file in found.items() if not any(map(is_ignored, name.parts))}


def _recognised(request: SideRequest, kind: Kind | None = None) -> Side:
    files, vocabulary, answered = _files(request.path), Vocabulary(None), request.answers.keys()
    kind = kind or ("vendor_cdr" if answered & _CDR_ONLY else "call_log" if answered & _LOG_ONLY else None)
    is_one_file = request.path.is_file()
    groups, unread = groups_in(files, [], kind if is_one_file else None, vocabulary)
    if is_one_file and not (groups and groups[0].proposal.keys["kind"] in CALL_KINDS):
        # The user says that it holds calls, so its columns are asked about.
        groups, unread = groups_in(files, [], "vendor_cdr", vocabulary)
    skipped = [f"{name} is empty." for name, why in unread.items() if why == EMPTY]
    for name, why in unread.items():
        if is_one_file or why != EMPTY:
            advice = "" if is_one_file else " Move it out of the folder to compare the other files."
            raise ReconcilerError(f"{request.path if is_one_file else request.path / name}: {why}{advice}")
    layouts = []
    for group in groups:
        own = {name: files[name] for name in group.names}
        found = group.proposal.keys["kind"]
        if found not in CALL_KINDS:
            skipped += [f"{name} was left out, as it seems to be of the kind {found}." for name in own]
            continue
        for each in groups_in(own, [], kind, vocabulary)[0] if kind and kind != found else [group]:
            named = {name: files[name] for name in each.names}
            layout = Layout(named, each.proposal, each.proposal.keys, request.answers)
            layouts.append(layout.answered(f"--{request.name}").timed_from_its_start())
    if not layouts:
        raise ReconcilerError(" ".join([f"{request.path} has no file of calls.", *skipped]))
    return Side(request, layouts, skipped)


def needs_date_order(layout: Layout) -> bool:
    return layout.trial.has_failed and any("date_order" in question for question in layout.trial.questions)


def _with_date_orders(sides: list[Side]) -> list[Side]:
    """05/11/2026 can be read in two ways. The reading that puts both sides in the same period is the right one."""

    def readings(side: Side) -> list[Side]:
        unclear = [each for each in side.layouts if needs_date_order(each) and "date_order" not in each.keys]
        if not unclear:
            return [side]
        return [
            replace(
                side, layouts=[each.with_keys(date_order=order) if each in unclear else each for each in side.layouts]
            )
            for order in ("day_first", "month_first")
        ]

    def days_spanned(both: tuple[Side, ...]) -> int:
        times = [time for side in both for time in side.times]
        return (max(times) - min(times)).days if times else timedelta.max.days

    best, *others = sorted(product(*map(readings, sides)), key=days_spanned)
    return sides if others and days_spanned(others[0]) == days_spanned(best) else list(best)


def _likeness_to_a_log(side: Side) -> tuple[object, ...]:
    """The matcher expects exact times, talk time and unanswered calls in the log, and rounding in the CDRs."""
    rows = side.sample or [{}]

    def share(of: list[bool]) -> float:
        return round(sum(of) / len(rows), 1)

    return (
        any(time.second for time in side.times),
        all(layout.is_a_log for layout in side.layouts),
        bool(side.request.answers.keys() & _LOG_ONLY),
        not any(layout.states_lengths for layout in side.layouts),
        share([not (row.get("duration_ms") or row.get("billed_seconds")) for row in rows]),
        share([row.get("duration_ms") is not None for row in rows]),
        not any(layout.has("charge") for layout in side.layouts),
        side.times,
        side.numbers("caller", "callee"),
        str(side.request.path.resolve()),
    )

"""Finds each side's files and how to read them, using what the other side shows where a file alone is unclear."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from reconciler.build.project import INSTALLED
from reconciler.compare.layouts import Layout
from reconciler.compare.request import SideRequest
from reconciler.errors import ReconcilerError, UsageError
from reconciler.ingest.recognise.feed import EMPTY
from reconciler.ingest.recognise.folder import groups_in
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.records import Kind
from reconciler.settings.file_names import is_ignored
from reconciler.settings.reading import FIELDS
from reconciler.text import escaped

SHARED_DIGITS = 7  # at the end of a number, which are the same however the number is written
_CDR_ONLY = set(FIELDS["vendor_cdr"]) - set(FIELDS["call_log"])
_LOG_ONLY = set(FIELDS["call_log"]) - set(FIELDS["vendor_cdr"])
_CALLS = ("call_log", "vendor_cdr")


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

    @property
    def numbers(self) -> set[str]:
        return {re.sub(r"\D", "", str(row[party])) for row in self.sample for party in ("caller", "callee")}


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
    if is_one_file and not (groups and groups[0].proposal.keys["kind"] in _CALLS):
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
        if found not in _CALLS:
            skipped += [f"{name} was left out, as it seems to be of the kind {found}." for name in own]
            continue
        for each in groups_in(own, [], kind, vocabulary)[0] if kind and kind != found else [group]:
            layout = Layout({name: files[name] for name in each.names}, each.proposal, each.proposal.keys)
            layouts.append(layout.answered(request.answers, f"--{request.name}"))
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
        not any(layout.has("duration_ms") or layout.has("billed_seconds") for layout in side.layouts),
        share([not (row.get("duration_ms") or row.get("billed_seconds")) for row in rows]),
        share([row.get("duration_ms") is not None for row in rows]),
        not any(layout.has("charge") for layout in side.layouts),
        side.times,
        sorted(side.numbers),
        str(side.request.path.resolve()),
    )


def likely_country(one: Side, other: Side) -> str | None:
    """Where one side writes a number in national form and the other with a country code, that code shows it."""
    countries: dict[str, str] = {"1": "US", "7": "RU", "39": "IT", "44": "GB", "47": "NO", "61": "AU", "358": "FI"}
    with (INSTALLED / "seeds/numbers/dialling_plans.csv").open(encoding="utf-8") as plans:
        for plan in csv.DictReader(plans):
            countries.setdefault(plan["dialling_code"], plan["country"])  # of those that share a code, the largest
    by_end = {number[-SHARED_DIGITS:]: number for number in sorted(other.numbers) if len(number) > SHARED_DIGITS}
    votes = Counter[str]()
    for number in sorted(one.numbers):
        if twin := by_end.get(number[-SHARED_DIGITS:]):
            national, full = sorted((re.sub(r"^(011(?=\d{11})|0+)", "", each) for each in (number, twin)), key=len)
            if full.endswith(national) and (country := countries.get(full.removesuffix(national))):
                votes[country] += 1
    return max(sorted(votes), key=votes.__getitem__, default=None)
